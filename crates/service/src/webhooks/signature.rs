//! Secrets and signatures, as Standard Webhooks describes them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use hoplet_store::Webhook;
use jiff::Timestamp;
use sha2::Sha256;

const SECRET_PREFIX: &str = "whsec_";

pub(super) fn new_secret() -> String {
    let key: [u8; 32] = rand::random();
    format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(key))
}

/// A receiver accepts the delivery if any one of the signatures is right.
pub(super) fn signatures(webhook: &Webhook, content: &str, now: Timestamp) -> String {
    let mut signatures = vec![sign(&webhook.secret, content)];
    for old in webhook
        .old_secrets
        .iter()
        .filter(|old| now < old.signs_until)
    {
        signatures.push(sign(&old.secret, content));
    }
    signatures.join(" ")
}

fn sign(secret: &str, content: &str) -> String {
    let key = BASE64_STANDARD
        .decode(secret.trim_start_matches(SECRET_PREFIX))
        .unwrap_or_default();
    let hash = Hmac::<Sha256>::new_from_slice(&key)
        .map(|mac| mac.chain_update(content).finalize().into_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(hash.unwrap_or_default()))
}
