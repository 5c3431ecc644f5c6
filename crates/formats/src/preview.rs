//! The first rows of a file, for choosing what its columns hold.

use std::fs::File;

use hoplet_domain::{Refusal, limits};

use crate::columns::{Column, Layout, short_name, simplified};
use crate::records::Records;
use crate::{ReadOptions, refuse_file};
pub struct PreviewColumn {
    /// What [`ReadOptions::map`] calls it: its heading, or else its number.
    pub name: String,
    /// `None` if it is not read.
    pub holds: Option<Column>,
    /// Each of the first rows has a cell here, which may be cut short.
    pub cells: Vec<String>,
}

/// It works on a file whose columns leave something open. It is empty if there is nothing to choose.
pub fn preview(file: File, options: &ReadOptions) -> Vec<PreviewColumn> {
    let mut columns: Vec<PreviewColumn> = Vec::new();
    let Ok(records) = Records::open(file, options) else {
        return columns;
    };
    let mut rows = 0;
    let _stopped = records.read(&mut |record| {
        let mapping = record.mapping;
        if rows == limits::IMPORT_PREVIEW_ROWS
            || matches!(
                mapping.layout,
                Layout::Hoplet | Layout::Redirects | Layout::List
            )
        {
            return Err(refuse_file(Refusal::ReadingStopped));
        }
        for (place, heading) in mapping
            .headings
            .iter()
            .enumerate()
            .take(limits::IMPORT_PREVIEW_COLUMNS)
        {
            let is_unique = !simplified(heading).is_empty() && mapping.find(heading) == Some(place);
            let name = if is_unique {
                heading.clone()
            } else {
                (place + 1).to_string()
            };
            let index = columns
                .iter()
                .position(|column| column.name == name)
                .unwrap_or(columns.len());
            if index == columns.len() {
                columns.push(PreviewColumn {
                    name,
                    holds: mapping.column_at(place),
                    cells: Vec::new(),
                });
            }
            let cells = &mut columns[index].cells;
            cells.resize(rows, String::new());
            cells.push(
                record
                    .cells
                    .get(place)
                    .map(|cell| short_name(cell))
                    .unwrap_or_default(),
            );
        }
        rows += 1;
        Ok(())
    });
    for column in &mut columns {
        column.cells.resize(rows, String::new());
    }
    columns
}
