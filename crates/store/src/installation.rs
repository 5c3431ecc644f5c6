//! What exists once per database: its secrets, the code counter and the built-in rows.

use std::ops::Range;

use hoplet_db::{Error, Result, Row};
use hoplet_domain::{DomainId, UserId, WorkspaceId};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Query};

use crate::{Store, Writer};

/// Made once and never changed.
pub struct Secrets {
    /// Keys the permutation from numbers to codes.
    pub code_key: [u8; 32],
    /// Every other key is derived from this one.
    pub secret: [u8; 32],
}

impl Store {
    /// Reads the secrets. In a new database it first makes them, with the built-in rows.
    pub async fn install(&self, now: Timestamp) -> Result<Secrets> {
        let query = Query::select().columns(["code_key", "secret"]).from("installation").take();
        loop {
            if let Some(row) = self.database.fetch_optional(&query).await? {
                let key = |column| <[u8; 32]>::try_from(row.get::<&[u8]>(column)?).map_err(Error::unreadable);
                return Ok(Secrets { code_key: key("code_key")?, secret: key("secret")? });
            }
            match self.insert_installation(now.as_microsecond()).await {
                // Another node was first, and its secrets are the ones to use.
                Err(error) if error.is_duplicate() && self.installation_row("id").await.is_ok() => {}
                outcome => outcome?,
            }
        }
    }

    pub(crate) async fn installation_row(&self, column: &'static str) -> Result<Row> {
        let row = self.database.fetch_optional(Query::select().column(column).from("installation")).await?;
        row.ok_or_else(|| Error::unreadable("no installation row"))
    }

    async fn insert_installation(&self, now: i64) -> Result<()> {
        let random_key = || rand::random::<[u8; 32]>().to_vec().into();
        let created = || ("created_at", now.into());
        let installation = [
            ("id", 1.into()),
            ("code_key", random_key()),
            ("secret", random_key()),
            ("next_code_number", 0.into()),
            ("last_change", 0.into()),
            created(),
        ];
        let workspace = [("id", WorkspaceId::DEFAULT.0.into()), ("name", "Default".into()), created()];
        let user = [("id", UserId::ADMINISTRATOR.0.into()), ("is_administrator", 1.into()), created()];
        let domain = [("id", DomainId::DEFAULT.0.into()), ("host", "".into()), created()];

        let mut transaction = self.database.begin().await?;
        transaction.insert("installation", vec![installation]).await?;
        transaction.insert("workspaces", vec![workspace]).await?;
        transaction.insert("users", vec![user]).await?;
        transaction.insert("domains", vec![domain]).await?;
        transaction.commit().await
    }
}

impl Writer {
    /// Takes `count` numbers for codes. They are the caller's only if this transaction commits.
    pub async fn lease_numbers(&mut self, count: u64) -> Result<Range<u64>> {
        let advanced = Expr::col("next_code_number").add(count as i64);
        self.connection
            .execute(Query::update().table("installation").value("next_code_number", advanced))
            .await?;
        let query = Query::select().column("next_code_number").from("installation").take();
        let row = self.connection.fetch_optional(&query).await?;
        let end = row.ok_or_else(|| Error::unreadable("no installation row"))?.count("next_code_number")?;
        Ok(end - count..end)
    }
}
