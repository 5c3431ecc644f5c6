//! The keys and sessions that this node has looked up.

use std::collections::HashMap;

use hoplet_domain::{KeyId, Refusal, WorkspaceId, limits};
use jiff::Timestamp;
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use crate::kernel::{Actor, Result};

/// It is a token's hash, with the workspace that the token was asked to act in.
pub(super) type Claim = ([u8; 32], Option<WorkspaceId>);

pub(super) struct Credentials {
    pub known: Cache<Claim, CachedCredential>,
    /// These wait for a job, so that using a key costs no write.
    pub key_uses: Mutex<HashMap<KeyId, Timestamp>>,
}

#[derive(Clone)]
pub(super) struct CachedCredential {
    /// It is the actor with its expiry, or else why the token is refused.
    pub actor: Result<(Actor, Option<Timestamp>), Refusal>,
    /// The caches had this access generation before the token was looked up.
    pub generation: u64,
}

impl Credentials {
    pub(super) fn new() -> Self {
        Self {
            known: Cache::new(limits::CACHED_CREDENTIALS),
            key_uses: Mutex::default(),
        }
    }
}
