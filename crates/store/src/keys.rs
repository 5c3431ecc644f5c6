//! API keys. Only a hash of each token is stored.

use hoplet_db::Result;
use hoplet_domain::{KeyId, UserId, WorkspaceId};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Query, SelectStatement};

use crate::{Store, Writer};

pub struct ApiKey {
    pub id: KeyId,
    pub user: UserId,
    pub workspace: WorkspaceId,
    pub is_administrator: bool,
}

pub struct NewApiKey {
    pub id: KeyId,
    pub token_hash: [u8; 32],
    pub hint: String,
    pub name: String,
    pub user: UserId,
    pub workspace: WorkspaceId,
    pub created_at: Timestamp,
}

impl Store {
    pub async fn api_key(&self, token_hash: &[u8; 32]) -> Result<Option<ApiKey>> {
        let mut query = Query::select();
        query.column(("api_keys", "id")).columns(["user_id", "workspace_id", "is_administrator"]);
        query.from("api_keys").inner_join("users", Expr::col(("users", "id")).equals("user_id"));
        query.and_where(Expr::col("token_hash").eq(token_hash.to_vec()));
        let Some(row) = self.database.fetch_optional(&query).await? else { return Ok(None) };
        Ok(Some(ApiKey {
            id: KeyId(row.get("id")?),
            user: UserId(row.get("user_id")?),
            workspace: WorkspaceId(row.get("workspace_id")?),
            is_administrator: row.get::<i64>("is_administrator")? != 0,
        }))
    }

    pub async fn has_api_keys(&self) -> Result<bool> {
        Ok(self.database.fetch_optional(&select_any_key()).await?.is_some())
    }
}

impl Writer {
    pub async fn has_api_keys(&mut self) -> Result<bool> {
        Ok(self.connection.fetch_optional(&select_any_key()).await?.is_some())
    }

    pub async fn insert_api_key(&mut self, key: NewApiKey) -> Result<()> {
        let row = [
            ("id", key.id.0.into()),
            ("token_hash", key.token_hash.to_vec().into()),
            ("hint", key.hint.into()),
            ("name", key.name.into()),
            ("user_id", key.user.0.into()),
            ("workspace_id", key.workspace.0.into()),
            ("created_at", key.created_at.as_microsecond().into()),
        ];
        self.connection.insert("api_keys", vec![row]).await
    }
}

fn select_any_key() -> SelectStatement {
    Query::select().column("id").from("api_keys").limit(1).take()
}
