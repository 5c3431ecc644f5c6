//! Sessions, tickets, and the links for a reset, the set-up and confirming an address. Only a hash of each is stored.

use hoplet_db::Result;
use hoplet_domain::{UserId, limits, named_enum};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order};

use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{Store, Writer};

pub(super) const TABLE: &str = "tokens";

named_enum! {
    pub enum TokenPurpose {
        Session = "session",
        /// An administrator has made the link, and passes it on.
        Reset = "reset",
        MailedReset = "mailed_reset",
        Ticket = "ticket",
        SetUp = "set_up",
        Confirmation = "confirmation",
    }
}

impl Store {
    /// Whose the token is, and when it ends.
    pub async fn token(
        &self,
        purpose: TokenPurpose,
        hash: &[u8; 32],
        now: Timestamp,
    ) -> Result<Option<(UserId, Timestamp)>> {
        let mut query = select(TABLE, &["user_id", "expires_at"]);
        query
            .and_where(is("token_hash", hash.to_vec()))
            .and_where(is("purpose", purpose.as_str()));
        query.and_where(Expr::col("expires_at").gt(time(now)));
        self.one(&query, |row| {
            Ok((UserId(row.get("user_id")?), row.time("expires_at")?))
        })
        .await
    }
}

impl Writer {
    pub async fn insert_token(
        &mut self,
        purpose: TokenPurpose,
        hash: &[u8; 32],
        user: UserId,
        expires_at: Timestamp,
    ) -> Result<()> {
        let mut query = select(TABLE, &["token_hash"]);
        query
            .and_where(is_of(purpose, user))
            .order_by("expires_at", Order::Desc);
        if let Some(oldest) = self
            .connection
            .fetch_optional(query.limit(1).offset(limits::TOKENS_PER_USER - 1))
            .await?
        {
            self.invalidations.access |= purpose == TokenPurpose::Session;
            self.delete(
                TABLE,
                is("token_hash", oldest.get::<Vec<u8>>("token_hash")?),
            )
            .await?;
        }
        let row = [
            ("token_hash", hash.to_vec().into()),
            ("purpose", purpose.as_str().into()),
            ("user_id", user.0.into()),
            ("expires_at", time(expires_at)),
        ];
        self.connection.insert(TABLE, vec![row]).await
    }

    /// Returns whether it was still there, which is true for one caller only.
    pub async fn delete_token(&mut self, purpose: TokenPurpose, hash: &[u8; 32]) -> Result<bool> {
        self.invalidations.access |= purpose == TokenPurpose::Session;
        self.delete(TABLE, is("token_hash", hash.to_vec())).await
    }

    pub async fn delete_tokens_for(&mut self, purpose: TokenPurpose, user: UserId) -> Result<()> {
        self.invalidations.access |= purpose == TokenPurpose::Session;
        self.delete(TABLE, is_of(purpose, user)).await?;
        Ok(())
    }

    /// Deletes all of the user's tokens, of every purpose.
    pub async fn delete_tokens(&mut self, user: UserId, except: Option<&[u8; 32]>) -> Result<()> {
        self.invalidations.access = true;
        let other = Expr::col("token_hash").ne(except.map_or(Vec::new(), |hash| hash.to_vec()));
        self.delete(TABLE, is("user_id", user.0).and(other)).await?;
        Ok(())
    }

    pub async fn sweep_tokens_and_invitations(&mut self, now: Timestamp) -> Result<()> {
        for table in [TABLE, "invitations"] {
            self.delete(table, Expr::col("expires_at").lte(time(now)))
                .await?;
        }
        Ok(())
    }
}

pub(super) fn is_of(purpose: TokenPurpose, user: UserId) -> Expr {
    is("user_id", user.0).and(is("purpose", purpose.as_str()))
}
