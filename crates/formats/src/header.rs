//! Finding a table's header among its first rows, and reading the rows below it.

use hoplet_domain::{Invalid, Refusal};

use crate::cells::is_url;
use crate::columns::{Column, Layout, Mapping};
use crate::{Result, refuse_file};

const SAMPLE_ROWS: usize = 60;

/// A row's line and its trimmed cells, of which not all are empty.
pub(crate) type Cells = (u64, Vec<String>);

#[derive(Clone)]
pub(crate) struct Header {
    /// 0 if the table has none.
    pub line: u64,
    pub mapping: Mapping,
    /// No heading of it was known, so it may have been a link.
    pub is_guessed: bool,
}

/// The first rows that `read` gives, up to any that it cannot read.
pub(crate) fn sample(
    read: impl FnOnce(&mut dyn FnMut(Cells) -> Result<()>) -> Result<()>,
) -> Vec<Cells> {
    let mut rows = Vec::new();
    let _stopped = read(&mut |row| {
        rows.push(row);
        if rows.len() < SAMPLE_ROWS {
            Ok(())
        } else {
            Err(refuse_file(Refusal::ReadingStopped))
        }
    });
    rows
}

/// The first row that has a heading for the destinations.
pub(crate) fn named(rows: &[Cells], chosen: &[(Column, String)]) -> Option<Header> {
    let by_name = !chosen
        .iter()
        .any(|(column, name)| *column == Column::Url && name.parse::<usize>().is_ok());
    let above_the_urls = rows
        .iter()
        .take_while(|(_, cells)| by_name && !has_data(cells));
    let header = |(line, cells): &Cells| Header {
        line: *line,
        mapping: Mapping::new(Layout::of(cells), cells.clone(), chosen),
        is_guessed: false,
    };
    // The last, as a title above it may be "Link" or "URLs".
    above_the_urls
        .map(header)
        .filter(|header| header.mapping.place(Column::Url).is_some())
        .max_by_key(Header::known_columns)
}

/// Goes by what the cells hold. The row above the first URL is the header if it is as wide.
pub(crate) fn guessed(rows: &[Cells], chosen: &[(Column, String)]) -> Option<Header> {
    let first = rows.iter().position(|(_, cells)| has_data(cells));
    let first = first.or_else(|| {
        rows.iter()
            .position(|(_, cells)| cells.iter().any(|cell| is_url(cell)))
    })?;
    let place = rows[first].1.iter().rposition(|cell| is_url(cell))?;
    let is_link = |cell: &String| is_url(cell) || cell.contains("//");
    let first = rows
        .iter()
        .position(|(_, cells)| cells.get(place).is_some_and(is_link))?;
    let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
    let width = rows[first].1.len();
    let (line, mut headings) = match rows[..first].last() {
        Some((line, cells)) if filled(cells) >= filled(&rows[first].1).min(2) => {
            (*line, cells.clone())
        }
        _ => (0, Vec::new()),
    };
    headings.resize(headings.len().max(width), String::new());
    Some(Header {
        line,
        mapping: Mapping::new(Layout::Table, headings, chosen),
        is_guessed: line > 0,
    })
}

impl Header {
    pub(crate) fn known_columns(&self) -> usize {
        Column::ALL
            .iter()
            .filter_map(|column| self.mapping.place(*column))
            .count()
    }

    /// Takes the one column of URLs for the destinations, if none is named. It is not settled while
    /// a column that is not read could hold the addresses that people have been given.
    pub(crate) fn settled(mut self, rows: &[Cells], chosen: &[(Column, String)]) -> Result<Self> {
        let mapping = &mut self.mapping;
        mapping.require(chosen)?;
        let below: Vec<_> = rows
            .iter()
            .filter(|(line, _)| *line > self.line)
            .map(|(_, cells)| cells)
            .collect();
        let holds_urls = |place: &usize| {
            let filled = Vec::from_iter(
                below
                    .iter()
                    .filter_map(|cells| cells.get(*place))
                    .filter(|cell| !cell.is_empty()),
            );
            2 * filled.iter().filter(|cell| is_url(cell)).count() > filled.len()
        };
        let unread: Vec<_> = (0..mapping.headings.len())
            .filter(|place| !mapping.is_read(*place))
            .filter(holds_urls)
            .collect();
        let has_address = [Column::ShortUrl, Column::Code].into_iter().any(|column| {
            mapping.place(column).is_some() || chosen.iter().any(|(named, _)| *named == column)
        });
        let refuse = |refusal| Err(Invalid::new("map", refusal));
        match (mapping.place(Column::Url), &unread[..]) {
            (None, [only]) => mapping.assign(Column::Url, Some(*only)),
            (None, _) => {
                let columns = mapping.listed(0..mapping.headings.len());
                return refuse(Refusal::AmbiguousUrlColumn { columns });
            }
            (Some(_), [_, ..]) if !has_address => {
                return refuse(Refusal::AmbiguousShortUrlColumn {
                    columns: mapping.listed(unread),
                });
            }
            _ => {}
        }
        let is_code = |cell: &String| {
            !cell.is_empty()
                && cell
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_/".contains(c))
        };
        let holds_codes = |place: &usize| {
            !mapping.is_read(*place)
                && below
                    .iter()
                    .all(|cells| cells.get(*place).is_some_and(is_code))
        };
        if let Some(place) = (0..mapping.headings.len())
            .find(holds_codes)
            .filter(|_| self.line == 0 && !has_address)
        {
            return refuse(Refusal::AmbiguousCodeColumn { column: place + 1 });
        }
        Ok(self)
    }

    /// Titles, the header, and the header again where files were joined.
    pub(crate) fn is_no_data(&self, (line, cells): &Cells) -> bool {
        *line <= self.line || *cells == self.mapping.headings
    }
}

/// A bare host could also be a heading or a title, such as "Short.io".
fn has_data(cells: &[String]) -> bool {
    cells.iter().any(|cell| is_url(cell) && cell.contains('/'))
}
