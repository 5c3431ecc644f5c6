//! Letting clicks follow their links into another workspace, in both stores.

use hoplet_domain::{LinkId, WorkspaceId};
use jiff::Timestamp;

use super::click_store::ClickStore;
use super::sql::state::State;
use crate::{Error, LinkScope};

impl ClickStore {
    /// It can be repeated, and run twice at once. The workspaces' own figures follow with [`Self::repair_a_day`].
    pub async fn relocate(
        &self,
        from: WorkspaceId,
        to: WorkspaceId,
        links: &[LinkId],
        now: Timestamp,
    ) -> Result<(), Error> {
        for workspace in [from, to] {
            self.require_upgraded(workspace, 0).await?;
        }
        self.roll_up_if_due(0, now).await?;
        let scope = LinkScope::new(from, None, Some(links.to_vec()));
        Ok(self.relocate_in_sql(&scope, to).await?)
    }

    /// It can be repeated, but only one may run at a time.
    pub async fn relocate_in_clickhouse(
        &self,
        from: WorkspaceId,
        to: WorkspaceId,
        links: &[LinkId],
    ) -> Result<(), Error> {
        if let Some(clickhouse) = &self.clickhouse {
            let state = State::read(&mut self.background.snapshot().await?).await?;
            clickhouse.relocate(from, to, links, state.raw_from).await?;
        }
        Ok(())
    }
}
