//! A file's text, and where in it the reading is.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use hoplet_domain::{Invalid, Refusal, limits};

use crate::{Result, unreadable};

/// Without an encoding or a byte-order mark the bytes pass as they are, and whoever reads them
/// checks them.
pub(crate) fn open(file: &File, encoding: Option<&'static Encoding>) -> Result<impl Read + use<>> {
    let file = from_start(file)?;
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .utf8_passthru(true)
        .strip_bom(true)
        .bom_override(true)
        .build(file))
}

/// All readers share the file's position, so only the latest may be used.
pub(crate) fn from_start(file: &File) -> Result<File> {
    let mut file = file.try_clone().map_err(unreadable)?;
    file.rewind().map_err(unreadable)?;
    Ok(file)
}

pub(crate) fn not_utf8(line: u64) -> Invalid {
    Invalid::new("encoding", Refusal::NotUtf8 { line })
}

/// Shared between a reader and whoever takes rows from it.
#[derive(Default)]
pub(crate) struct Progress {
    line_breaks: Cell<u64>,
    row_bytes: Cell<usize>,
    /// The line of the first `{` in this row.
    opening: Cell<Option<u64>>,
    has_ended: Cell<bool>,
}

/// Fails when a row never ends, which would otherwise take all memory.
pub(crate) struct BoundedRows<'a, Bytes>(pub Bytes, pub &'a Progress);

impl Progress {
    pub(crate) fn line(&self) -> u64 {
        self.line_breaks.get() + 1
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended.get()
    }

    pub(crate) fn is_row_too_long(&self) -> bool {
        self.row_bytes.get() > limits::IMPORT_ROW_BYTES
    }

    /// Gives the line on which the JSON object that has just ended began.
    pub(crate) fn end_row(&self) -> u64 {
        self.row_bytes.set(0);
        self.opening.take().unwrap_or(self.line())
    }
}

impl<Bytes: Read> Read for BoundedRows<'_, Bytes> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let Progress {
            line_breaks,
            row_bytes,
            opening,
            has_ended,
        } = self.1;
        has_ended.set(count == 0);
        for byte in &buffer[..count] {
            match byte {
                b'\n' => line_breaks.set(line_breaks.get() + 1),
                b'{' if opening.get().is_none() => opening.set(Some(self.1.line())),
                _ => {}
            }
        }
        row_bytes.set(row_bytes.get() + count);
        if self.1.is_row_too_long() {
            let limit = limits::IMPORT_ROW_BYTES;
            return Err(io::Error::other(format!(
                "a row is longer than the limit of {limit} bytes; is a quote left open?"
            )));
        }
        Ok(count)
    }
}
