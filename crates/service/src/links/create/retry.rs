//! Making a retry safe.

use std::collections::HashMap;

use hoplet_domain::{Invalid, Refusal, limits};
use hoplet_store::{IdempotencyRecord, Secrets};
use jiff::Timestamp;

use super::created::Created;
use crate::kernel::{Actor, Error, Permission, Result, Transaction};

type Render = Box<dyn Fn(&[Result<Created>]) -> (u16, Vec<u8>) + Send + Sync>;

/// What identifies a request, and how its answer is written.
pub struct IdempotentRequest<'a> {
    pub key: &'a [u8],
    pub route: &'a str,
    pub body: &'a [u8],
    pub render: Render,
}

/// The service does not look into `status` and `body`.
pub struct StoredResponse {
    pub status: u16,
    pub body: Vec<u8>,
    pub replayed: bool,
}

pub(super) struct Recording {
    pub id: [u8; 32],
    fingerprint: [u8; 32],
    render: Render,
}

impl Recording {
    pub(super) fn new(
        secrets: &Secrets,
        actor: &Actor,
        retry: IdempotentRequest<'_>,
    ) -> Result<Self> {
        if !(1..=limits::IDEMPOTENCY_KEY_BYTES).contains(&retry.key.len()) {
            return Err(Invalid::new(
                "Idempotency-Key",
                Refusal::IdempotencyKeyLength {
                    limit: limits::IDEMPOTENCY_KEY_BYTES,
                },
            )
            .into());
        }
        let workspace = actor.may(Permission::WriteLinks)?;
        let scope = format!(
            "{} {} {} {} ",
            workspace.0,
            actor.user.0,
            actor.key().map_or(0, |key| key.id.0),
            retry.route
        );
        Ok(Self {
            id: secrets.keyed_hash(
                "hoplet idempotency id",
                &[scope.as_bytes(), retry.key].concat(),
            ),
            // The hash is keyed, as a body may hold a secret that a plain hash would let someone
            // guess.
            fingerprint: secrets.keyed_hash("hoplet idempotency body", retry.body),
            render: retry.render,
        })
    }
}

/// The first answers that one commit knows of: those stored, and those it adds.
pub(super) struct Records {
    stored: HashMap<[u8; 32], IdempotencyRecord>,
    added: HashMap<[u8; 32], IdempotencyRecord>,
}

impl Records {
    pub(super) async fn load(
        transaction: &mut Transaction,
        ids: &[[u8; 32]],
        now: Timestamp,
    ) -> Result<Self> {
        Ok(Self {
            stored: transaction.idempotency_records(ids, now).await?,
            added: HashMap::new(),
        })
    }

    pub(super) fn replay(&self, recording: &Recording) -> Option<Result<StoredResponse>> {
        let first = self
            .stored
            .get(&recording.id)
            .or_else(|| self.added.get(&recording.id))?;
        if first.is_erased() {
            return Some(Err(Error::Spent(Refusal::AnswerErased)));
        }
        Some(if first.fingerprint == recording.fingerprint {
            Ok(StoredResponse {
                status: first.status,
                body: first.body.clone(),
                replayed: true,
            })
        } else {
            Err(Error::IdempotencyKeyReused)
        })
    }

    pub(super) fn add(
        &mut self,
        recording: &Recording,
        outcomes: &[Result<Created>],
    ) -> StoredResponse {
        let (status, body) = (recording.render)(outcomes);
        let record = IdempotencyRecord {
            fingerprint: recording.fingerprint,
            status,
            body: body.clone(),
        };
        self.added.insert(recording.id, record);
        StoredResponse {
            status,
            body,
            replayed: false,
        }
    }

    pub(super) async fn store(self, transaction: &mut Transaction, now: Timestamp) -> Result<()> {
        Ok(transaction
            .insert_idempotency_records(&self.added, now + limits::IDEMPOTENCY_LIFETIME)
            .await?)
    }
}
