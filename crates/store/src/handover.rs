//! Giving links, shares and webhooks to another user or workspace.

use hoplet_db::Result;
use hoplet_domain::{Link, LinkId, UserId, WorkspaceId, limits};
use sea_query::{Expr, ExprTrait, Order};

use crate::columns::{flag, is};
use crate::links::row::LINK;
use crate::links::totals;
use crate::statements::select;
use crate::{Store, Writer};

impl Store {
    /// It counts the live links. No index has the maker, so it reads all links of the workspace.
    pub async fn count_links_by(&self, workspace: WorkspaceId, user: UserId) -> Result<u64> {
        self.count("links", is_live_in(workspace).and(is("created_by", user.0)))
            .await
    }

    pub async fn has_live_links(&self, workspace: WorkspaceId) -> Result<bool> {
        let mut query = select("links", &["id"]);
        query.and_where(is_live_in(workspace)).limit(1);
        Ok(self.database.fetch_optional(&query).await?.is_some())
    }

    /// Returns the creation times and ids of the next links after `after`, deleted ones too.
    pub async fn next_links_of(
        &self,
        workspace: WorkspaceId,
        maker: Option<UserId>,
        after: Option<[i64; 2]>,
    ) -> Result<Vec<[i64; 2]>> {
        let order = ["created_at", "id"];
        let mut query = select("links", &order);
        query
            .and_where(is("workspace_id", workspace.0).and(is("kind", LINK)))
            .and_where_option(maker.map(|user| is("created_by", user.0)))
            .and_where_option(after.map(|last| self.database.dialect().after(&order, &last, true)))
            .order_by_columns(order.map(|column| (column, Order::Asc)))
            .limit(limits::SWEEP_BATCH_ROWS as u64);
        self.all(&query, |row| Ok([row.get("created_at")?, row.get("id")?]))
            .await
    }
}

impl Writer {
    /// Each link keeps its author, whose standing decides whether it is blocked or shows a warning.
    pub async fn hand_over_links(&mut self, links: &[LinkId], heir: UserId) -> Result<()> {
        let is_listed = Expr::col("id").is_in(links.iter().map(|link| link.0));
        self.update("links", [("created_by", heir.0.into())], is_listed)
            .await?;
        Ok(())
    }

    pub async fn hand_over_shares(
        &mut self,
        workspace: WorkspaceId,
        from: UserId,
        to: UserId,
    ) -> Result<()> {
        let is_theirs = is("workspace_id", workspace.0).and(is("created_by", from.0));
        self.update("shares", [("created_by", to.0.into())], is_theirs)
            .await?;
        Ok(())
    }

    /// A webhook that is paused stays so.
    pub async fn hand_over_webhooks(
        &mut self,
        workspace: WorkspaceId,
        from: UserId,
        to: UserId,
    ) -> Result<()> {
        let is_theirs = is("workspace_id", workspace.0).and(is("owner_id", from.0));
        self.update("webhooks", [("owner_id", to.0.into())], is_theirs)
            .await?;
        Ok(())
    }

    pub async fn make_workspace_shared(
        &mut self,
        workspace: WorkspaceId,
        name: &str,
    ) -> Result<()> {
        let values = [("is_personal", flag(false)), ("name", name.into())];
        self.update("workspaces", values, is("id", workspace.0))
            .await?;
        Ok(())
    }

    /// `after` is the link in its new workspace. Its shares end, as nobody there has made them.
    pub async fn move_link(&mut self, before: &Link, after: &Link) -> Result<()> {
        self.update_link(before, after).await?;
        for table in ["links", totals::TABLE] {
            self.update(
                table,
                [("workspace_id", after.workspace.0.into())],
                is("id", after.id.0),
            )
            .await?;
        }
        let is_of_link = is("workspace_id", before.workspace.0).and(is("link_id", after.id.0));
        self.delete("shares", is_of_link).await?;
        Ok(())
    }
}

fn is_live_in(workspace: WorkspaceId) -> Expr {
    is("workspace_id", workspace.0)
        .and(is("kind", LINK))
        .and(Expr::col("deleted_at").is_null())
}
