//! The tokens that are sessions, with how each began.

use std::time::Duration;

use hoplet_db::{Result, Row};
use hoplet_domain::{UserId, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, SelectStatement};
use serde::{Deserialize, Serialize};

use super::tokens::{TABLE, TokenPurpose, is_of};
use crate::columns::{Columns, is, json, time};
use crate::statements::select;
use crate::{Store, Writer};

pub struct StoredSession {
    pub hash: Vec<u8>,
    pub user: UserId,
    pub expires_at: Timestamp,
    pub origin: SessionOrigin,
}

/// It is stored as JSON, so the fields' names are stored format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionOrigin {
    pub user_agent: String,
    pub is_single_sign_on: bool,
}

impl SessionOrigin {
    pub fn lifetime(&self) -> Duration {
        if self.is_single_sign_on {
            limits::SINGLE_SIGN_ON_LIFETIME
        } else {
            limits::SESSION_LIFETIME
        }
    }
}

impl Store {
    pub async fn session(&self, hash: &[u8; 32], now: Timestamp) -> Result<Option<StoredSession>> {
        let mut query = select_live(now);
        query
            .and_where(is("token_hash", hash.to_vec()))
            .and_where(is("purpose", TokenPurpose::Session.as_str()));
        self.one(&query, read_session).await
    }

    /// The newest come first.
    pub async fn sessions_of(&self, user: UserId, now: Timestamp) -> Result<Vec<StoredSession>> {
        let mut query = select_live(now);
        query
            .and_where(is_of(TokenPurpose::Session, user))
            .order_by("expires_at", Order::Desc);
        self.all(&query, read_session).await
    }
}

impl Writer {
    pub async fn insert_session(
        &mut self,
        hash: &[u8; 32],
        user: UserId,
        expires_at: Timestamp,
        origin: &SessionOrigin,
    ) -> Result<()> {
        self.insert_token(TokenPurpose::Session, hash, user, expires_at)
            .await?;
        self.update(
            TABLE,
            [("origin", json(origin))],
            is("token_hash", hash.to_vec()),
        )
        .await?;
        Ok(())
    }

    pub async fn delete_sessions(&mut self, sessions: &[StoredSession]) -> Result<()> {
        self.invalidations.access = true;
        let hashes = sessions.iter().map(|session| session.hash.clone());
        self.delete(TABLE, Expr::col("token_hash").is_in(hashes))
            .await?;
        Ok(())
    }
}

fn select_live(now: Timestamp) -> SelectStatement {
    select(TABLE, &["token_hash", "user_id", "expires_at", "origin"])
        .and_where(Expr::col("expires_at").gt(time(now)))
        .take()
}

fn read_session(row: &Row) -> Result<StoredSession> {
    Ok(StoredSession {
        hash: row.get("token_hash")?,
        user: UserId(row.get("user_id")?),
        expires_at: row.time("expires_at")?,
        origin: row.json("origin")?.unwrap_or_default(),
    })
}
