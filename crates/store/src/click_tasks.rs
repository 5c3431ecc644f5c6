//! Work on clicks that must be finished even if the request for it is not.

use hoplet_db::{Result, Row};
use hoplet_domain::{LinkId, WorkspaceId, named_enum};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order};

use crate::columns::{Columns, is, json, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "click_tasks";

named_enum! {
    pub enum ClickTaskKind {
        Erase = "erase",
        EraseWorkspace = "erase_workspace",
        /// The links have left the workspace, and their clicks follow.
        Move = "move",
    }
}

#[derive(Clone)]
pub struct ClickTask {
    pub id: i64,
    pub kind: ClickTaskKind,
    pub workspace: WorkspaceId,
    pub links: Vec<LinkId>,
    pub due_at: Timestamp,
}

impl Store {
    /// Tasks come in the order in which they were made. Of two with the same time, a move comes first.
    pub async fn next_click_task(&self, now: Timestamp) -> Result<Option<ClickTask>> {
        let mut query = select(TABLE, &["id", "kind", "workspace_id", "link_ids", "due_at"]);
        query
            .and_where(Expr::col("due_at").lte(time(now)))
            .order_by("due_at", Order::Asc)
            .order_by("kind", Order::Desc);
        self.one(query.limit(1), read).await
    }
}

impl Writer {
    pub async fn insert_click_task(&mut self, task: &ClickTask) -> Result<()> {
        let row = [
            ("id", task.id.into()),
            ("kind", task.kind.as_str().into()),
            ("workspace_id", task.workspace.0.into()),
            ("link_ids", json(&task.links)),
            ("due_at", time(task.due_at)),
        ];
        self.connection.insert(TABLE, vec![row]).await
    }

    pub async fn delete_click_task(&mut self, task: &ClickTask) -> Result<()> {
        self.delete(TABLE, is("id", task.id)).await?;
        Ok(())
    }
}

fn read(row: &Row) -> Result<ClickTask> {
    Ok(ClickTask {
        id: row.get("id")?,
        kind: row.parsed("kind")?,
        workspace: WorkspaceId(row.get("workspace_id")?),
        links: row.json("link_ids")?.unwrap_or_default(),
        due_at: row.time("due_at")?,
    })
}
