//! The texts of user agents and referrers. Each is stored once, and clicks hold its id.

use std::sync::Arc;

use foldhash::HashMap;
use hoplet_db::Result;
use serde::{Deserialize, Serialize};

use crate::encoding::codec;

/// The id is a hash of the text, so nodes agree on it without asking each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TextId(#[serde(with = "postcard::fixint::le")] pub i64);

pub(crate) type Texts = HashMap<TextId, Arc<str>>;

#[derive(Clone)]
pub(crate) struct HeaderText {
    pub id: TextId,
    pub text: Arc<str>,
}

/// This is stored format. Its hash is the id, and so a part of each visitor's hash.
#[derive(Serialize, Deserialize)]
enum Stored<'a> {
    Text(&'a str),
}

impl HeaderText {
    pub(crate) fn new(text: &str) -> Self {
        let hash = blake3::hash(&encode_text(text));
        let id = TextId(i64::from_le_bytes(std::array::from_fn(|index| {
            hash.as_bytes()[index]
        })));
        Self {
            id,
            text: text.into(),
        }
    }
}

pub(crate) fn encode_text(text: &str) -> Vec<u8> {
    codec::encode(&Stored::Text(text))
}

pub(crate) fn decode_text(bytes: &[u8]) -> Result<Arc<str>> {
    let Stored::Text(text) = codec::decode(bytes)?;
    Ok(text.into())
}
