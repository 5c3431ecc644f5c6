//! The bytes of spool files and of packed columns: a format number, then `postcard`.
//!
//! `postcard` stores no field names, so any change to a stored type needs a new number and a reader
//! for the old one.

use hoplet_db::{Error, Result};
use serde::{Deserialize, Serialize};

const FORMAT: u8 = 1;

pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(128);
    bytes.push(FORMAT);
    postcard::to_io(value, bytes).expect("plain data can always be written to memory")
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    match bytes {
        [FORMAT, rest @ ..] => postcard::from_bytes(rest).map_err(Error::unreadable),
        _ => Err(Error::unreadable("clicks in an unknown format")),
    }
}
