//! Excel's xlsx.

use std::fs::File;
use std::io::BufReader;

use calamine::{DataRef, DataType, Reader, Xlsx};
use hoplet_domain::{Invalid, Refusal, limits};
use zip::ZipArchive;

use crate::columns::Column;
use crate::header::{self, Cells, Header};
use crate::text::from_start;
use crate::{Result, refuse_file, workbook_size};

/// Excel's own limit.
const COLUMNS: usize = 16_384;

/// What has been read. Any number of cells can share one long text, so the file's size says little
/// of it.
#[derive(Default)]
struct TextSize {
    row_bytes: usize,
    total_bytes: u64,
}

/// Gives the one sheet that has URLs, or the one that is named.
pub(crate) fn recognise(
    file: &File,
    wanted: Option<&str>,
    chosen: &[(Column, String)],
) -> Result<(String, Header)> {
    workbook_size::check(&mut ZipArchive::new(from_start(file)?).map_err(broken)?)?;
    let mut workbook = open(file)?;
    let sheets = workbook.sheet_names();
    if sheets.len() > limits::IMPORT_TABLES {
        return Err(refuse_file(Refusal::TooManySheets {
            limit: limits::IMPORT_TABLES,
        }));
    }
    let mut found = Vec::new();
    // The sheets share the limit, as they can all be one and the same part of the file.
    let mut size = TextSize::default();
    for sheet in sheets
        .iter()
        .filter(|sheet| wanted.is_none_or(|wanted| wanted == *sheet))
    {
        // A sheet that holds a chart cannot be read, and gives no rows.
        let rows = header::sample(|take| read_sheet(&mut workbook, sheet, &mut size, take));
        size.check()?;
        let header = header::named(&rows, chosen).or_else(|| header::guessed(&rows, chosen));
        found.extend(header.map(|header| (sheet, header, rows)));
        if found.len() > 1 {
            break;
        }
    }
    match &found[..] {
        [(sheet, header, rows)] => Ok((sheet.to_string(), header.clone().settled(rows, chosen))),
        [] if wanted.is_none() => Err(refuse_file(Refusal::NoSheetWithUrls)),
        _ => Err(Invalid::new(
            "table",
            Refusal::AmbiguousSheet {
                sheets: format!("{sheets:?}"),
            },
        )),
    }
}

pub(crate) fn read(
    file: &File,
    sheet: &str,
    take: &mut dyn FnMut(Cells) -> Result<()>,
) -> Result<()> {
    read_sheet(&mut open(file)?, sheet, &mut TextSize::default(), take)
}

fn open(file: &File) -> Result<Xlsx<BufReader<File>>> {
    Xlsx::new(BufReader::new(from_start(file)?)).map_err(broken)
}

fn read_sheet(
    workbook: &mut Xlsx<BufReader<File>>,
    sheet: &str,
    size: &mut TextSize,
    take: &mut dyn FnMut(Cells) -> Result<()>,
) -> Result<()> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(broken)?;
    let mut row: Option<Cells> = None;
    size.row_bytes = 0;
    while let Some(cell) = reader.next_cell().map_err(broken)? {
        let (index, place) = cell.get_position();
        let line = u64::from(index) + 1;
        let place = place as usize;
        let text = text(cell.get_value());
        if text.is_empty() || place >= COLUMNS {
            size.total_bytes += (size_of::<String>() + text.len()) as u64;
            size.check()?;
            continue;
        }
        if let Some(finished) = row.take_if(|(known, _)| *known != line) {
            size.row_bytes = 0;
            take(finished)?;
        }
        let (_, cells) = row.get_or_insert((line, Vec::new()));
        let new_cells = (place + 1).saturating_sub(cells.len());
        size.add(new_cells * size_of::<String>() + text.len())?;
        cells.resize(cells.len() + new_cells, String::new());
        cells[place] = text;
    }
    row.map(take).transpose()?;
    Ok(())
}

impl TextSize {
    fn add(&mut self, bytes: usize) -> Result<()> {
        self.row_bytes += bytes;
        self.total_bytes += bytes as u64;
        self.check()
    }

    fn check(&self) -> Result<()> {
        if self.row_bytes > limits::IMPORT_ROW_BYTES {
            return Err(refuse_file(Refusal::RowTooLarge {
                limit: limits::IMPORT_ROW_BYTES,
            }));
        }
        if self.total_bytes > limits::WORKBOOK_UNPACKED_BYTES {
            return Err(refuse_file(Refusal::WorkbookCellsTooLarge {
                limit: limits::WORKBOOK_UNPACKED_BYTES,
            }));
        }
        Ok(())
    }
}

fn text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        DataRef::DateTimeIso(time) => time.clone(),
        DataRef::Bool(is_set) => is_set.to_string(),
        DataRef::Error(error) => error.to_string(),
        other => other.as_string().unwrap_or_default().trim().into(),
    }
}

fn broken(cause: impl std::fmt::Display) -> Invalid {
    refuse_file(Refusal::WorkbookUnreadable {
        cause: cause.to_string(),
    })
}
