//! What the user can say about a file.

use encoding_rs::Encoding;
use hoplet_domain::{Invalid, Refusal};

use crate::Result;
use crate::columns::Column;
use crate::delimited::NO_SEPARATOR;

/// The values are as they were typed.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Each is `FIELD=COLUMN`.
    pub map: Vec<String>,
    pub timezone: Option<String>,
    pub date_order: Option<String>,
    pub encoding: Option<String>,
    pub separator: Option<String>,
    /// A workbook's sheet, a dump's table, or the key of a list in JSON.
    pub table: Option<String>,
    /// The user has seen what each column is taken for, and so is not asked about those that are not read.
    pub has_seen_columns: bool,
}

pub(crate) fn parse_map(entries: &[String]) -> Result<Vec<(Column, String)>> {
    let parse = |entry: &String| {
        let (field, column) = entry.split_once('=').ok_or_else(|| {
            Invalid::new(
                "map",
                Refusal::InvalidMapping {
                    given: entry.clone(),
                },
            )
        })?;
        let field = Column::parse("map", field.trim()).map_err(|_| {
            Invalid::new(
                "map",
                Refusal::UnknownMappedField {
                    given: field.into(),
                    choices: Column::NAMES.join(", "),
                },
            )
        })?;
        Ok((field, column.trim().into()))
    };
    entries.iter().map(parse).collect()
}

pub(crate) fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    let encoding = Encoding::for_label_no_replacement(name.as_bytes());
    encoding.ok_or_else(|| {
        Invalid::new(
            "encoding",
            Refusal::UnknownEncoding {
                given: name.to_string(),
            },
        )
    })
}

pub(crate) fn parse_separator(name: &str) -> Result<u8> {
    match name.as_bytes() {
        b"none" => Ok(NO_SEPARATOR),
        b"tab" => Ok(b'\t'),
        [sign] if *sign != b'"' && !sign.is_ascii_alphanumeric() => Ok(*sign),
        _ => Err(Invalid::new("separator", Refusal::InvalidSeparator)),
    }
}
