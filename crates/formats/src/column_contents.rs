//! Telling from their cells what the columns with unknown headings hold.

use hoplet_domain::{Invalid, Refusal};

use crate::cells::{is_path, is_url};
use crate::columns::{Column, Mapping, simplified};
use crate::{Result, refuse_file};

impl Mapping {
    /// Takes the one column of paths for the codes, and the one column of URLs for the destinations.
    pub(crate) fn assign_by_content(&mut self, rows: &[&[String]], chosen: &[(Column, String)]) {
        let has_paths = |place: &usize| {
            rows.iter()
                .all(|cells| cells.get(*place).is_some_and(|cell| is_path(cell)))
        };
        let is_source = |place: &usize| {
            ["source", "src", "from", "path", "old", "oldpath", ""]
                .contains(&simplified(&self.headings[*place]).as_str())
        };
        let sources: Vec<_> = self
            .unread_places()
            .filter(has_paths)
            .filter(is_source)
            .collect();
        if let [place] = sources[..]
            && !self.has_address(chosen)
            && !rows.is_empty()
        {
            self.assign(Column::Code, Some(place));
            self.by_content
                .push((Column::Code, self.headings[place].clone()));
        }
        if let [place] = self.unread_urls(rows)[..]
            && !self.is_settled(Column::Url, chosen)
        {
            self.assign(Column::Url, Some(place));
            self.by_content
                .push((Column::Url, self.headings[place].clone()));
        }
    }

    /// Takes over what [`Self::assign_by_content`] found for an earlier record.
    pub(crate) fn assign_as_before(&mut self, by_content: Vec<(Column, String)>) {
        for (column, heading) in &by_content {
            if self.place(*column).is_none() {
                self.assign(*column, self.find(heading));
            }
        }
        self.by_content = by_content;
    }

    /// Refuses while a column that is not read could hold the destinations, or the addresses that people have been given.
    pub(crate) fn require_certainty(
        &self,
        rows: &[&[String]],
        chosen: &[(Column, String)],
        has_header: bool,
    ) -> Result<()> {
        self.require_destinations(rows)?;
        if self.has_address(chosen) {
            return Ok(());
        }
        let urls = self.unread_urls(rows);
        if !urls.is_empty() {
            return Err(Invalid::new(
                "map",
                Refusal::AmbiguousShortUrlColumn {
                    columns: self.listed(urls),
                },
            ));
        }
        let is_code = |cell: &String| {
            !cell.is_empty()
                && cell
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_/".contains(c))
        };
        let holds_codes = |place: &usize| {
            rows.iter()
                .all(|cells| cells.get(*place).is_some_and(is_code))
        };
        match self
            .unread_places()
            .find(holds_codes)
            .filter(|_| !has_header)
        {
            Some(place) => Err(Invalid::new(
                "map",
                Refusal::AmbiguousCodeColumn { column: place + 1 },
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn require_destinations(&self, rows: &[&[String]]) -> Result<()> {
        if self.place(Column::Url).is_some() {
            return Ok(());
        }
        let all_places = 0..self.headings.len();
        let urls: Vec<_> = all_places
            .clone()
            .filter(|place| holds_urls(rows, *place))
            .collect();
        if urls.is_empty() {
            return Err(refuse_file(Refusal::NoColumnWithUrls {
                columns: self.listed(all_places),
            }));
        }
        Err(Invalid::new(
            "map",
            Refusal::AmbiguousUrlColumn {
                columns: self.listed(urls),
            },
        ))
    }

    pub(crate) fn unread_places(&self) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(|place| !self.is_read(*place))
    }

    fn unread_urls(&self, rows: &[&[String]]) -> Vec<usize> {
        self.unread_places()
            .filter(|place| holds_urls(rows, *place))
            .collect()
    }

    fn has_address(&self, chosen: &[(Column, String)]) -> bool {
        self.is_settled(Column::ShortUrl, chosen) || self.is_settled(Column::Code, chosen)
    }

    /// What the user has said about a column settles it, even if that was that the file lacks it.
    fn is_settled(&self, column: Column, chosen: &[(Column, String)]) -> bool {
        self.place(column).is_some() || chosen.iter().any(|(named, _)| *named == column)
    }
}

fn holds_urls(rows: &[&[String]], place: usize) -> bool {
    let filled: Vec<_> = rows
        .iter()
        .filter_map(|cells| cells.get(place))
        .filter(|cell| !cell.is_empty())
        .collect();
    2 * filled.iter().filter(|cell| is_url(cell)).count() > filled.len()
}
