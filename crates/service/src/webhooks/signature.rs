//! Secrets and signatures, as Standard Webhooks describes them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const SECRET_PREFIX: &str = "whsec_";

pub(super) fn new_secret() -> String {
    let key: [u8; 32] = rand::random();
    format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(key))
}

pub(super) fn sign(secret: &str, content: &str) -> String {
    let key = BASE64_STANDARD
        .decode(secret.trim_start_matches(SECRET_PREFIX))
        .unwrap_or_default();
    let hash = Hmac::<Sha256>::new_from_slice(&key)
        .map(|mac| mac.chain_update(content).finalize().into_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(hash.unwrap_or_default()))
}
