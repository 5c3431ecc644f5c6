//! CSV with any separator, and a plain list as CSV with none.

use std::io::Read;

use csv::{ByteRecord, ReaderBuilder, Terminator};
use hoplet_domain::{Invalid, Refusal};

use crate::cells::{is_url, without_guards};
use crate::columns::{Column, Layout, Mapping};
use crate::header::{self, Cells, Header};
use crate::text::{BoundedRows, Progress, not_utf8};
use crate::{Result, refuse_file};

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// No text has it.
pub(crate) const NO_SEPARATOR: u8 = 0x1F;

#[derive(Clone, Copy)]
pub(crate) struct CsvDialect {
    separator: u8,
    line_end: u8,
}

/// `start` is the beginning of the file.
pub(crate) fn recognise(
    start: &str,
    separator: Option<u8>,
    chosen: &[(Column, String)],
) -> Result<(CsvDialect, Header)> {
    let line_end = if start.contains('\r') && !start.contains('\n') {
        b'\r'
    } else {
        b'\n'
    };
    let sample = |separator| {
        let dialect = CsvDialect {
            separator,
            line_end,
        };
        (
            dialect,
            header::sample(|take| dialect.read(start.as_bytes(), take)),
        )
    };
    let separators = separator.map_or(SEPARATORS.into(), |separator| vec![separator]);
    let samples: Vec<_> = separators
        .into_iter()
        .filter(|separator| *separator != NO_SEPARATOR)
        .map(sample)
        .collect();
    let named = samples
        .iter()
        .filter_map(|(dialect, rows)| Some((dialect, rows, header::named(rows, chosen)?)));
    let named = named
        .filter(|(.., header)| header.mapping.headings.len() > 1)
        .max_by_key(|(.., header)| header.known_columns());
    if let Some((dialect, rows, header)) = named {
        return Ok((*dialect, header.settled(rows, chosen)));
    }
    for (dialect, rows) in &samples {
        let Some(header) = header::guessed(rows, chosen) else {
            continue;
        };
        let width = header.mapping.headings.len();
        let below = Vec::from_iter(rows.iter().filter(|(line, _)| *line > header.line));
        // Some may be broken, but a list has separators in just a few of its URLs.
        let split = below.iter().filter(|(_, cells)| cells.len() > 1).count();
        if width < 2
            || (separator.is_none()
                && (header.line == 0 && split < below.len() || 2 * split < below.len()))
        {
            continue;
        }
        let is_in_doubt = header.line == 0
            && (separator, chosen.len()) == (None, 0)
            && below[0].1.iter().rposition(|cell| is_url(cell)) == Some(0)
            && dialect.separator != b'\t'
            && below
                .iter()
                .any(|(_, cells)| cells[1..].iter().any(|cell| !cell.is_empty()));
        if is_in_doubt {
            let sign = char::from(dialect.separator);

            return Err(Invalid::new(
                "separator",
                Refusal::AmbiguousSeparator { sign },
            ));
        }
        return Ok((*dialect, header.settled(rows, chosen)));
    }
    let (dialect, rows) = sample(NO_SEPARATOR);
    let header = header::named(&rows, &[])
        .or_else(|| header::guessed(&rows, &[]).map(|header| Header { line: 0, ..header }));
    let line = header
        .ok_or_else(|| refuse_file(Refusal::FileWithoutUrl))?
        .line;
    let mut mapping = Mapping::new(Layout::List, vec![String::new()], &[]);
    mapping.assign(Column::Url, Some(0));
    mapping.require(chosen)?;
    Ok((
        dialect,
        Header {
            line,
            mapping,
            is_guessed: false,
            doubt: None,
        },
    ))
}

impl CsvDialect {
    pub(crate) fn read(
        self,
        text: impl Read,
        take: &mut dyn FnMut(Cells) -> Result<()>,
    ) -> Result<()> {
        let progress = Progress::default();
        let end = [self.line_end];
        let mut record = ByteRecord::new();
        // With one kind of line end, after the last row too, the reader's position tells each row's
        // line.
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator)
            .terminator(Terminator::Any(self.line_end))
            .from_reader(BoundedRows(text.chain(&end[..]), &progress));
        loop {
            let line = reader.position().line();
            if !reader.read_byte_record(&mut record).map_err(|error| {
                refuse_file(Refusal::LineUnreadable {
                    line,
                    cause: error.to_string(),
                })
            })? {
                return Ok(());
            }
            progress.end_row();
            let breaks = record
                .as_slice()
                .iter()
                .filter(|byte| **byte == b'\n')
                .count() as u64;
            let line = if self.line_end == b'\n' {
                reader.position().line() - 1 - breaks
            } else {
                reader.position().record()
            };
            // Only a row that has swallowed the last line end comes with the end of the file.
            if progress.has_ended() {
                return Err(refuse_file(Refusal::UnclosedQuote { line: line + 1 }));
            }
            if record
                .iter()
                .any(|cell| self.holds_rows(cell, record.len()))
            {
                return Err(refuse_file(Refusal::QuoteSwallowsRows { line }));
            }
            let text = |bytes| {
                str::from_utf8(bytes)
                    .ok()
                    .filter(|text| !text.contains('\0'))
                    .ok_or_else(|| not_utf8(line))
            };
            let cells = self.tidied(record.iter().map(text).collect::<Result<_>>()?);
            if cells.iter().any(|cell| !cell.is_empty()) {
                take((line, cells))?;
            }
        }
    }

    /// Two stray quotes make one cell of all that lies between them.
    fn holds_rows(self, cell: &[u8], width: usize) -> bool {
        let count = |sign: u8| cell.iter().filter(|byte| **byte == sign).count();
        cell.contains(&self.line_end)
            && count(self.separator) >= count(self.line_end) * (width - 1)
            && cell.windows(3).any(|signs| signs == b"://")
    }

    /// People type a space before a quoted cell, after which the reader takes its quotes for text.
    fn tidied(self, parts: Vec<&str>) -> Vec<String> {
        let mut cells = Vec::with_capacity(parts.len());
        let mut rest = &parts[..];
        let closes = |part: &&str| part.trim_end().ends_with('"');
        // No quote among these is closed, and looking again for each would take quadratic time.
        let unclosed_parts = parts.iter().rev().take_while(|part| !closes(part)).count();
        while let Some(first) = rest.first() {
            let opens = first.starts_with(' ') && first.trim_start().starts_with('"');
            let last = if opens && rest.len() > unclosed_parts {
                rest.iter().position(closes)
            } else {
                None
            };
            let (own, others) = rest.split_at(last.unwrap_or(0) + 1);
            let whole = last.map(|_| own.join(&char::from(self.separator).to_string()));
            let inner = whole
                .as_ref()
                .and_then(|whole| whole.trim().strip_prefix('"')?.strip_suffix('"'));
            cells.push(without_guards(
                inner
                    .map(|inner| inner.replace("\"\"", "\""))
                    .as_deref()
                    .unwrap_or(first)
                    .trim(),
            ));
            rest = others;
        }
        cells
    }
}
