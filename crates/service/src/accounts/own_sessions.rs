//! A user's sessions, as they see and end them.

use hoplet_domain::{Refusal, UserId};
use hoplet_store::{Lock, StoredSession};
use jiff::Timestamp;
use serde_json::json;

use super::room::Accounts;
use super::users::label;
use crate::kernel::{Actor, Credential, Error, Permission, Result};

const ID_BYTES: usize = 8;

pub struct ListedSession {
    pub id: String,
    pub is_current: bool,
    /// It is empty if none was sent.
    pub user_agent: String,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Accounts {
    /// The newest come first.
    pub async fn sessions(&self, actor: &Actor) -> Result<Vec<ListedSession>> {
        let current = own_session(actor)?;
        let listed = |session: StoredSession| ListedSession {
            id: session_id(&session.hash),
            is_current: session.hash == current,
            created_at: session.expires_at - session.origin.lifetime(),
            user_agent: session.origin.user_agent,
            expires_at: session.expires_at,
        };
        let sessions = self.sessions_of(actor.user).await?;
        Ok(sessions.into_iter().map(listed).collect())
    }

    pub async fn end_session(&self, actor: &Actor, id: &str) -> Result<()> {
        own_session(actor)?;
        let ended = self
            .end_sessions(actor, |session| session_id(&session.hash) == id)
            .await?;
        if ended == 0 {
            return Err(Error::NotFound(Refusal::SessionNotFound));
        }
        Ok(())
    }

    pub async fn end_other_sessions(&self, actor: &Actor) -> Result<()> {
        let current = own_session(actor)?;
        self.end_sessions(actor, |session| session.hash != current)
            .await?;
        Ok(())
    }

    async fn sessions_of(&self, user: UserId) -> Result<Vec<StoredSession>> {
        Ok(self
            .kernel
            .store
            .sessions_of(user, self.kernel.now())
            .await?)
    }

    /// Returns how many have ended.
    async fn end_sessions(
        &self,
        actor: &Actor,
        is_to_end: impl Fn(&StoredSession) -> bool,
    ) -> Result<usize> {
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let mut sessions = self.sessions_of(actor.user).await?;
        sessions.retain(is_to_end);
        if !sessions.is_empty() {
            transaction.delete_sessions(&sessions).await?;
            let user = self.user(actor.user).await?;
            let details = json!({"sessions": sessions.len()});
            transaction.audit_globally(actor, "user.end_sessions", label(&user), details);
        }
        transaction.commit().await?;
        Ok(sessions.len())
    }
}

/// Returns the hash of the actor's session.
pub(super) fn own_session(actor: &Actor) -> Result<[u8; 32]> {
    actor.may(Permission::ManageAccount)?;
    let Credential::Session(hash) = actor.credential else {
        return Err(Error::NotFound(Refusal::SessionNotFound));
    };
    Ok(hash)
}

/// A part of the token's hash names the session, and opens nothing.
pub(super) fn session_id(hash: &[u8]) -> String {
    hex::encode(&hash[..ID_BYTES])
}
