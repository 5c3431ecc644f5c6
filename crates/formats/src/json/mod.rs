//! JSON. One pass finds where the links stand in it, and another reads them.

use std::io::{BufReader, Read};

use hoplet_domain::Refusal;
use serde_json::Deserializer;
use serde_json::de::IoRead;

use crate::text::{BoundedRows, Progress, not_utf8};
use crate::{Result, refuse_file};
mod finding;
mod reading;

pub(crate) use self::finding::{JsonList, find};
pub(crate) use self::reading::read;

/// Runs `read_document` until the input ends, as a file may have a document on each line.
fn read_documents<Input: Read>(
    text: Input,
    progress: &Progress,
    mut read_document: impl FnMut(
        &mut Deserializer<IoRead<BoundedRows<'_, BufReader<Input>>>>,
    ) -> serde_json::Result<()>,
) -> Result<()> {
    let mut input = Deserializer::from_reader(BoundedRows(BufReader::new(text), progress));
    while input.end().is_err() {
        read_document(&mut input).map_err(|error| {
            if error.to_string().starts_with("invalid unicode") {
                return not_utf8(progress.line());
            }
            refuse_file(Refusal::FileNotJson {
                cause: error.to_string(),
            })
        })?;
    }
    Ok(())
}
