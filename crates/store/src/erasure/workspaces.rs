//! The rows of a workspace that is being deleted.

use hoplet_db::Result;
use hoplet_domain::{WorkspaceId, limits};
use sea_query::{Expr, ExprTrait, Order};

use crate::columns::is;
use crate::statements::select;
use crate::{Writer, audit};

/// Each is bounded by a limit for one workspace.
const SMALL_TABLES: [&str; 9] = [
    "members",
    "api_keys",
    "invitations",
    "shares",
    "webhooks",
    "channels",
    "images",
    "qr_styles",
    "stripe_endpoints",
];

impl Writer {
    /// After this, nobody can reach the workspace.
    pub async fn delete_workspace(&mut self, workspace: WorkspaceId) -> Result<()> {
        self.invalidations.access = true;
        for table in SMALL_TABLES {
            self.delete(table, is("workspace_id", workspace.0)).await?;
        }
        self.delete("workspaces", is("id", workspace.0)).await?;
        Ok(())
    }

    /// Removes one batch of the workspace's audit log, and says whether there may be more.
    pub async fn delete_audit_log_of(&mut self, workspace: WorkspaceId) -> Result<bool> {
        let is_theirs = is("workspace_id", workspace.0);
        let mut query = select(audit::TABLE, &["created_at"]);
        query
            .and_where(is_theirs.clone())
            .order_by("created_at", Order::Asc);
        query.limit(1).offset(limits::SWEEP_BATCH_ROWS as u64);
        let last = self.connection.fetch_optional(&query).await?;
        let until: i64 = last
            .as_ref()
            .map_or(Ok(i64::MAX), |row| row.get("created_at"))?;
        self.delete(
            audit::TABLE,
            is_theirs.and(Expr::col("created_at").lte(until)),
        )
        .await?;
        Ok(last.is_some())
    }

    /// Its conversions must be gone.
    pub async fn delete_conversion_records_of(&mut self, workspace: WorkspaceId) -> Result<()> {
        for table in [
            "conversion_events",
            "stripe_invoice_payments",
            "waiting_stripe_events",
        ] {
            self.delete(table, is("workspace_id", workspace.0)).await?;
        }
        Ok(())
    }
}
