//! A format number, followed by `postcard`.
//!
//! `postcard` stores no field names, so any change to a stored type needs a new number and a reader
//! for the old one. Each type counts its own formats.

use hoplet_db::{Error, Result};
use serde::{Deserialize, Serialize};

pub(crate) const FIRST_FORMAT: u8 = 1;

pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    encode_as(FIRST_FORMAT, value)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    decode_as(FIRST_FORMAT, bytes)
}

pub(crate) fn encode_as<T: Serialize + ?Sized>(format: u8, value: &T) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(128);
    bytes.push(format);
    postcard::to_io(value, bytes).expect("plain data can always be written to memory")
}

pub(crate) fn decode_as<'a, T: Deserialize<'a>>(format: u8, bytes: &'a [u8]) -> Result<T> {
    match bytes.split_first() {
        Some((first, rest)) if *first == format => {
            postcard::from_bytes(rest).map_err(Error::unreadable)
        }
        _ => Err(Error::unreadable("clicks in an unknown format")),
    }
}
