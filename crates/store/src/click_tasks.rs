//! Work on clicks that must be finished even if the request for it is not.

use hoplet_db::{Result, Row};
use hoplet_domain::{LinkId, WorkspaceId, named_enum};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, SelectStatement};

use crate::columns::{Columns, is, json, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "click_tasks";

named_enum! {
    pub enum ClickTaskKind {
        /// The link lives on without its clicks.
        Erase = "erase",
        EraseWorkspace = "erase_workspace",
        /// The links have left the workspace, and their clicks follow.
        Move = "move",
        Purge = "purge",
    }
}

#[derive(Clone)]
pub struct ClickTask {
    pub id: i64,
    pub kind: ClickTaskKind,
    pub workspace: WorkspaceId,
    pub links: Vec<LinkId>,
    /// How often it has been done to the end.
    pub passes: u64,
    pub due_at: Timestamp,
}

impl Store {
    pub async fn next_click_task(&self, now: Timestamp) -> Result<Option<ClickTask>> {
        let mut query = select_tasks();
        query
            .and_where(Expr::col("due_at").lte(time(now)))
            .order_by("due_at", Order::Asc);
        self.one(query.limit(1), read).await
    }

    pub async fn moves_from(&self, workspace: WorkspaceId) -> Result<Vec<ClickTask>> {
        self.moves(is("workspace_id", workspace.0)).await
    }

    pub async fn moves_of(&self, link: LinkId) -> Result<Vec<ClickTask>> {
        let may_name_it = self
            .database
            .dialect()
            .contains("link_ids", link.0.to_string());
        let mut moves = self.moves(may_name_it).await?;
        moves.retain(|task| task.links.contains(&link));
        Ok(moves)
    }

    async fn moves(&self, condition: Expr) -> Result<Vec<ClickTask>> {
        let mut query = select_tasks();
        query.and_where(is("kind", ClickTaskKind::Move.as_str()).and(condition));
        self.all(&query, read).await
    }
}

impl Writer {
    pub async fn insert_click_task(&mut self, task: &ClickTask) -> Result<()> {
        let row = [
            ("id", task.id.into()),
            ("kind", task.kind.as_str().into()),
            ("workspace_id", task.workspace.0.into()),
            ("link_ids", json(&task.links)),
            ("passes", (task.passes as i64).into()),
            ("due_at", time(task.due_at)),
        ];
        self.connection.insert(TABLE, vec![row]).await
    }

    pub async fn repeat_click_task(&mut self, task: &ClickTask, due_at: Timestamp) -> Result<()> {
        let values = [
            ("passes", (task.passes as i64 + 1).into()),
            ("due_at", time(due_at)),
        ];
        self.update(TABLE, values, is("id", task.id)).await?;
        Ok(())
    }

    pub async fn delete_click_task(&mut self, task: &ClickTask) -> Result<()> {
        self.delete(TABLE, is("id", task.id)).await?;
        Ok(())
    }
}

fn select_tasks() -> SelectStatement {
    select(
        TABLE,
        &["id", "kind", "workspace_id", "link_ids", "passes", "due_at"],
    )
}

fn read(row: &Row) -> Result<ClickTask> {
    Ok(ClickTask {
        id: row.get("id")?,
        kind: row.parsed("kind")?,
        workspace: WorkspaceId(row.get("workspace_id")?),
        links: row.json("link_ids")?.unwrap_or_default(),
        passes: row.count("passes")?,
        due_at: row.time("due_at")?,
    })
}
