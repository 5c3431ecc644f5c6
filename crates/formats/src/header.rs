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
    /// What the user must say about the columns before the table can be read.
    pub doubt: Option<Invalid>,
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
        doubt: None,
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
        doubt: None,
    })
}

impl Header {
    pub(crate) fn known_columns(&self) -> usize {
        Column::ALL
            .iter()
            .filter_map(|column| self.mapping.place(*column))
            .count()
    }

    pub(crate) fn settled(mut self, rows: &[Cells], chosen: &[(Column, String)]) -> Self {
        let below = rows.iter().filter(|(line, _)| *line > self.line);
        let below: Vec<_> = below.map(|(_, cells)| cells.as_slice()).collect();
        self.mapping.assign_by_content(&below, chosen);
        let checked = self.mapping.require(chosen).and_then(|()| {
            self.mapping
                .require_certainty(&below, chosen, self.line > 0)
        });
        Self {
            doubt: checked.err(),
            ..self
        }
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
