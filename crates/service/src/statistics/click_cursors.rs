//! A click's key as the text that names it in the API.

use hoplet_analytics::ClickKey;
use hoplet_domain::{Invalid, LinkId, Refusal};
use jiff::Timestamp;

use crate::kernel::{read_cursor, write_cursor};

pub(crate) fn end_of(millisecond: i64) -> ClickKey {
    ClickKey {
        at: millisecond,
        link: LinkId(i64::MAX),
        nonce: u32::MAX,
    }
}

pub(crate) fn write_key(ClickKey { at, link, nonce }: ClickKey) -> String {
    write_cursor(&[at, link.0, nonce.into()])
}

pub(crate) fn parse_cursor(cursor: &str) -> Result<ClickKey, Invalid> {
    match read_cursor(cursor).as_deref() {
        Some(&[at, link, nonce]) if at >= 0 && Timestamp::from_millisecond(at).is_ok() => {
            Ok(ClickKey {
                at,
                link: LinkId(link),
                nonce: nonce as u32,
            })
        }
        _ => Err(Invalid::new("cursor", Refusal::InvalidCursor)),
    }
}
