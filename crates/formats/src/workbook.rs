//! Excel's xlsx.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use calamine::{DataRef, DataType, Reader, Xlsx};
use hoplet_domain::{Invalid, limits};
use zip::ZipArchive;

use crate::columns::Column;
use crate::header::{self, Cells, Header};
use crate::{Result, unreadable};

/// Excel's own limit.
const COLUMNS: usize = 16_384;

/// Gives the one sheet that has URLs, or the one that is named.
pub(crate) fn recognise(
    path: &Path,
    wanted: Option<&str>,
    chosen: &[(Column, String)],
) -> Result<(String, Header)> {
    let mut archive = ZipArchive::new(File::open(path).map_err(unreadable)?).map_err(broken)?;
    if archive.by_name("xl/sharedStrings.xml").is_ok_and(|texts| texts.size() > limits::WORKBOOK_TEXT_BYTES) {
        return Err(unreadable(format!(
            "has more than {} bytes of text; save it as CSV",
            limits::WORKBOOK_TEXT_BYTES
        )));
    }
    let (mut workbook, mut found) = (open(path)?, Vec::new());
    let sheets = workbook.sheet_names();
    for sheet in sheets.iter().filter(|sheet| wanted.is_none_or(|wanted| wanted == *sheet)) {
        // A sheet that holds a chart cannot be read, and gives no rows.
        let rows = header::sample(|take| read_sheet(&mut workbook, sheet, take));
        let header = header::named(&rows, chosen).or_else(|| header::guessed(&rows, chosen));
        found.extend(header.map(|header| (sheet, header, rows)));
    }
    match &found[..] {
        [(sheet, header, rows)] => Ok((sheet.to_string(), header.clone().settled(rows, chosen)?)),
        [] if wanted.is_none() => Err(unreadable("has no sheet with URLs in its first rows")),
        _ => Err(Invalid::new(
            "table",
            format!("name one sheet with URLs, as in --table NAME; the sheets are {sheets:?}"),
        )),
    }
}

pub(crate) fn read(path: &Path, sheet: &str, take: &mut dyn FnMut(Cells) -> Result<()>) -> Result<()> {
    read_sheet(&mut open(path)?, sheet, take)
}

fn open(path: &Path) -> Result<Xlsx<BufReader<File>>> {
    calamine::open_workbook(path).map_err(|error: calamine::XlsxError| broken(error))
}

fn read_sheet(
    workbook: &mut Xlsx<BufReader<File>>,
    sheet: &str,
    take: &mut dyn FnMut(Cells) -> Result<()>,
) -> Result<()> {
    let (mut reader, mut row): (_, Option<Cells>) =
        (workbook.worksheet_cells_reader(sheet).map_err(broken)?, None);
    while let Some(cell) = reader.next_cell().map_err(broken)? {
        let ((index, place), text) = (cell.get_position(), text(cell.get_value()));
        let (line, place) = (u64::from(index) + 1, place as usize);
        if text.is_empty() || place >= COLUMNS {
            continue;
        }
        row.take_if(|(known, _)| *known != line).map(&mut *take).transpose()?;
        let (_, cells) = row.get_or_insert((line, Vec::new()));
        cells.resize(cells.len().max(place + 1), String::new());
        cells[place] = text;
    }
    row.map(take).transpose().map(drop)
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
    unreadable(format!("is not an xlsx workbook that can be read ({cause}); save it as CSV"))
}
