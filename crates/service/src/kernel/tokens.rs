//! Random ids, and the secrets that stand for keys, sessions, invitations and tickets.

use rand::distr::{Alphanumeric, SampleString};

/// The prefixes let people and secret scanners recognise them.
pub(crate) const KEY_PREFIX: &str = "hop_";
pub(crate) const SESSION_PREFIX: &str = "hops_";
const RANDOM_CHARS: usize = 40;

pub(crate) struct Token {
    pub text: String,
    pub hash: [u8; 32],
}

impl Token {
    pub(crate) fn new(prefix: &str) -> Self {
        let text = prefix.to_owned() + &Alphanumeric.sample_string(&mut rand::rng(), RANDOM_CHARS);
        Self {
            hash: hash_of(&text),
            text,
        }
    }
}

/// A fast hash is enough, as a token is far too random to guess.
pub(crate) fn hash_of(token: &str) -> [u8; 32] {
    blake3::hash(token.as_bytes()).into()
}

/// An id is random, so that none tells how many there are.
pub(crate) fn new_id() -> i64 {
    rand::random_range(2..i64::MAX)
}
