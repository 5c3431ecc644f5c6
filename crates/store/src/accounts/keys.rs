//! API keys. Only a hash of each token is stored.

use hoplet_db::{Error, Result, Row};
use hoplet_domain::KeyOwner;
use hoplet_domain::{KeyId, Scope, UserId, WorkspaceId};
use jiff::Timestamp;
use jiff::tz::Offset;
use sea_query::{Expr, ExprTrait, Order, SelectStatement};

use crate::columns::{Columns, flag, is, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "api_keys";

#[derive(Clone, Debug)]
pub struct ApiKey {
    pub id: KeyId,
    pub hint: String,
    pub name: String,
    /// The user who made it.
    pub user: UserId,
    pub belongs_to: KeyOwner,
    pub workspace: WorkspaceId,
    /// `None` is all that the user may do, also with scopes that come later.
    pub scopes: Option<Vec<Scope>>,
    /// Links in a calendar month, in UTC.
    pub quota: Option<u64>,
    pub usage: Usage,
    pub expires_at: Option<Timestamp>,
    pub last_used_at: Option<Timestamp>,
    pub created_at: Timestamp,
}

/// The links that were charged to a key or a quota, in the last month that had any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    month: i64,
    links: u64,
}

impl Usage {
    /// A node whose clock is behind counts into the newer month, and so cannot start it again.
    pub fn links_at(self, now: Timestamp) -> u64 {
        if self.month >= month_of(now) {
            self.links
        } else {
            0
        }
    }

    pub(crate) fn columns(self) -> [(&'static str, sea_query::Value); 2] {
        [
            ("month", self.month.into()),
            ("month_links", (self.links as i64).into()),
        ]
    }

    pub fn add_one(&mut self, now: Timestamp) {
        *self = Self {
            links: self.links_at(now) + 1,
            month: Ord::max(self.month, month_of(now)),
        };
    }
}

impl Store {
    pub async fn api_key(&self, token_hash: &[u8; 32]) -> Result<Option<ApiKey>> {
        self.one(
            select_keys().and_where(is("token_hash", token_hash.to_vec())),
            read_key,
        )
        .await
    }

    pub async fn api_keys(&self, workspace: WorkspaceId) -> Result<Vec<ApiKey>> {
        let mut query = select_keys();
        query
            .and_where(is("workspace_id", workspace.0))
            .order_by("created_at", Order::Asc)
            .order_by("id", Order::Asc);
        self.all(&query, read_key).await
    }

    /// Revoking every key does not make it false again.
    pub async fn has_had_api_keys(&self) -> Result<bool> {
        self.installation_row(&["has_had_keys"])
            .await?
            .flag("has_had_keys")
    }
}

impl Writer {
    pub async fn insert_api_key(&mut self, key: &ApiKey, token_hash: &[u8; 32]) -> Result<()> {
        let names = |scopes: &Vec<Scope>| {
            scopes
                .iter()
                .map(|scope| scope.as_str())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let row = [
            ("id", key.id.0.into()),
            ("token_hash", token_hash.to_vec().into()),
            ("hint", key.hint.as_str().into()),
            ("name", key.name.as_str().into()),
            ("user_id", key.user.0.into()),
            ("belongs_to", key.belongs_to.as_str().into()),
            ("workspace_id", key.workspace.0.into()),
            ("scopes", key.scopes.as_ref().map(names).into()),
            ("quota", key.quota.map(|quota| quota as i64).into()),
            ("expires_at", time(key.expires_at)),
            ("created_at", time(key.created_at)),
        ];
        self.connection.insert(TABLE, vec![row]).await?;
        self.update(
            "installation",
            [("has_had_keys", flag(true))],
            Expr::val(true),
        )
        .await?;
        Ok(())
    }

    pub async fn delete_api_key(&mut self, id: KeyId) -> Result<()> {
        self.invalidations.access = true;
        self.delete(TABLE, is("id", id.0)).await?;
        Ok(())
    }

    pub async fn delete_api_keys_made_by(&mut self, user: UserId) -> Result<()> {
        self.invalidations.access = true;
        self.delete(TABLE, is("user_id", user.0)).await?;
        Ok(())
    }

    pub async fn key_usage(&mut self, keys: &[KeyId]) -> Result<Vec<(KeyId, Usage)>> {
        let mut query = select(TABLE, &["id", "month", "month_links"]);
        let rows = self
            .connection
            .fetch_all(query.and_where(Expr::col("id").is_in(keys.iter().map(|key| key.0))))
            .await?;
        rows.iter()
            .map(|row| Ok((KeyId(row.get("id")?), read_usage(row)?)))
            .collect()
    }

    pub async fn set_key_usage(&mut self, key: KeyId, usage: Usage) -> Result<()> {
        self.update(TABLE, usage.columns(), is("id", key.0)).await?;
        Ok(())
    }

    pub async fn mark_key_used(&mut self, key: KeyId, at: Timestamp) -> Result<()> {
        let is_earlier = Expr::col("last_used_at")
            .is_null()
            .or(Expr::col("last_used_at").lt(time(at)));
        self.update(
            TABLE,
            [("last_used_at", time(at))],
            is("id", key.0).and(is_earlier),
        )
        .await?;
        Ok(())
    }
}

fn month_of(time: Timestamp) -> i64 {
    let date = Offset::UTC.to_datetime(time);
    i64::from(date.year()) * 100 + i64::from(date.month())
}

fn select_keys() -> SelectStatement {
    let identity = [
        "id",
        "hint",
        "name",
        "user_id",
        "belongs_to",
        "workspace_id",
        "created_at",
    ];
    let bounds = [
        "scopes",
        "quota",
        "month",
        "month_links",
        "expires_at",
        "last_used_at",
    ];
    select(TABLE, &[&identity[..], &bounds].concat())
}

pub(crate) fn read_usage(row: &Row) -> Result<Usage> {
    Ok(Usage {
        month: row.get("month")?,
        links: row.count("month_links")?,
    })
}

fn read_key(row: &Row) -> Result<ApiKey> {
    // A scope of a newer release grants nothing on this one.
    let scopes = |names: &str| {
        names
            .split(' ')
            .filter_map(|name| name.parse().ok())
            .collect()
    };
    Ok(ApiKey {
        id: KeyId(row.get("id")?),
        hint: row.get("hint")?,
        name: row.get("name")?,
        user: UserId(row.get("user_id")?),
        belongs_to: row.parsed("belongs_to")?,
        workspace: WorkspaceId(row.get("workspace_id")?),
        scopes: row.get::<Option<&str>>("scopes")?.map(scopes),
        quota: row
            .get::<Option<i64>>("quota")?
            .map(u64::try_from)
            .transpose()
            .map_err(Error::unreadable)?,
        usage: read_usage(row)?,
        expires_at: row.optional_time("expires_at")?,
        last_used_at: row.optional_time("last_used_at")?,
        created_at: row.time("created_at")?,
    })
}
