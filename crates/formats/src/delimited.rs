//! CSV with any separator, and a plain list as CSV with none.

use std::io::Read;

use csv::{ByteRecord, ReaderBuilder, Terminator};
use hoplet_domain::Invalid;

use crate::cells::without_guards;
use crate::columns::{Column, Layout, Mapping};
use crate::header::{self, Cells, Header, SAMPLE_ROWS};
use crate::text::{Progress, Watched, not_utf8};
use crate::{Result, unreadable};

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// No text has it.
pub(crate) const NO_SEPARATOR: u8 = 0x1F;

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    separator: u8,
    line_end: u8,
}

/// `start` is the beginning of the file.
pub(crate) fn recognise(
    start: &str,
    separator: Option<u8>,
    chosen: &[(Column, String)],
) -> Result<(Dialect, Header)> {
    let line_end = if start.contains('\r') && !start.contains('\n') { b'\r' } else { b'\n' };
    let sample = |separator| {
        let (dialect, mut rows) = (Dialect { separator, line_end }, Vec::new());
        let _stopped = dialect.read(start.as_bytes(), &mut |row| {
            rows.push(row);
            if rows.len() < SAMPLE_ROWS { Ok(()) } else { Err(unreadable("enough")) }
        });
        (dialect, rows)
    };
    let separators = separator.map_or(SEPARATORS.into(), |separator| vec![separator]);
    let samples: Vec<_> =
        separators.into_iter().filter(|separator| *separator != NO_SEPARATOR).map(sample).collect();
    let named =
        samples.iter().filter_map(|(dialect, rows)| Some((dialect, rows, header::named(rows, chosen)?)));
    let named = named
        .filter(|(.., header)| header.mapping.headings.len() > 1)
        .max_by_key(|(.., header)| header.known_columns());
    if let Some((dialect, rows, header)) = named {
        return Ok((*dialect, header.settled(rows, chosen)?));
    }
    for (dialect, rows) in &samples {
        let Some(header) = header::guessed(rows, chosen) else { continue };
        let (width, below) = (
            header.mapping.headings.len(),
            Vec::from_iter(rows.iter().filter(|(line, _)| *line > header.line)),
        );
        // Some may be broken, but a list has separators in just a few of its URLs.
        let even = below.iter().filter(|(_, cells)| cells.len() == width).count();
        if width < 2
            || (separator.is_none() && (header.line == 0 && even < below.len() || 2 * even <= below.len()))
        {
            continue;
        }
        let header = header.settled(rows, chosen)?;
        let is_in_doubt = header.line == 0
            && (separator, chosen.len(), header.mapping.place(Column::Url)) == (None, 0, Some(0))
            && dialect.separator != b'\t'
            && below.iter().any(|(_, cells)| cells[1..].iter().any(|cell| !cell.is_empty()));
        if is_in_doubt {
            let sign = char::from(dialect.separator);
            let reason = format!(
                "every line has '{sign}' after a URL; say --separator none if it is part of the URLs, or --separator '{sign}'"
            );
            return Err(Invalid::new("separator", reason));
        }
        return Ok((*dialect, header));
    }
    let (dialect, rows) = sample(NO_SEPARATOR);
    let header = header::named(&rows, &[])
        .or_else(|| header::guessed(&rows, &[]).map(|header| Header { line: 0, ..header }));
    let line = header.ok_or_else(|| unreadable("holds no URL in its first lines"))?.line;
    let mut mapping = Mapping::new(Layout::List, vec![String::new()], &[]);
    mapping.assign(Column::Url, Some(0));
    mapping.require(chosen)?;
    Ok((dialect, Header { line, mapping }))
}

impl Dialect {
    pub(crate) fn read(self, text: impl Read, take: &mut dyn FnMut(Cells) -> Result<()>) -> Result<()> {
        let (progress, end, mut record) = (Progress::default(), [self.line_end], ByteRecord::new());
        // With one kind of line end, after the last row too, the reader's position tells each row's line.
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator)
            .terminator(Terminator::Any(self.line_end))
            .from_reader(Watched(text.chain(&end[..]), &progress));
        loop {
            let line = reader.position().line();
            if !reader
                .read_byte_record(&mut record)
                .map_err(|error| unreadable(format!("from line {line}: {error}")))?
            {
                return Ok(());
            }
            progress.end_row();
            let breaks = record.as_slice().iter().filter(|byte| **byte == b'\n').count() as u64;
            let line = if self.line_end == b'\n' {
                reader.position().line() - 1 - breaks
            } else {
                reader.position().record()
            };
            // Only a row that has swallowed the last line end comes with the end of the file.
            if progress.has_ended() {
                return Err(unreadable(format!("line {} opens a quote that is never closed", line + 1)));
            }
            let cell = |bytes| match str::from_utf8(bytes) {
                Ok(text) if !text.contains('\0') => Ok(without_guards(text.trim())),
                _ => Err(not_utf8(line)),
            };
            let cells: Vec<_> = record.iter().map(cell).collect::<Result<_>>()?;
            if cells.iter().any(|cell| !cell.is_empty()) {
                take((line, cells))?;
            }
        }
    }
}
