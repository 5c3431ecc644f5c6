//! Erasing and moving clicks with their conversions.
//!
//! A task commits with the change that calls for it, and the request does at once what it can. A worker
//! does the task a minute later, again after any failure, and then a few more times for clicks that were held up.

use std::collections::BTreeMap;
use std::time::Duration;

use hoplet_domain::{Conversion, LinkId, WorkspaceId, limits};
use hoplet_store::{ClickTask, ClickTaskKind, ConversionFilter, Lock};

use super::Conversions;
use crate::kernel::{Result, Transaction, new_id};

impl Conversions {
    pub(crate) async fn add_click_task(
        &self,
        transaction: &mut Transaction,
        kind: ClickTaskKind,
        workspace: WorkspaceId,
        links: Vec<LinkId>,
    ) -> Result<ClickTask> {
        let task = ClickTask {
            id: new_id(),
            kind,
            workspace,
            links,
            passes: 0,
            due_at: self.kernel.now() + limits::ERASURE_CHECK_DELAY,
        };
        transaction.insert_click_task(&task).await?;
        Ok(task)
    }

    pub(crate) async fn end_pass(&self, task: &ClickTask) -> Result<()> {
        let minutes = match task.kind {
            // A second pass would take the link's new clicks.
            ClickTaskKind::Erase => None,
            _ => limits::CLICK_TASK_PAUSE_MINUTES.get(task.passes as usize),
        };
        let mut transaction = self.kernel.begin(Lock::None).await?;
        match minutes {
            Some(minutes) => {
                let due_at = self.kernel.now() + Duration::from_mins(*minutes);
                transaction.repeat_click_task(task, due_at).await?;
            }
            None => transaction.delete_click_task(task).await?,
        }
        transaction.commit().await
    }

    pub(crate) async fn erase_clicks_in(&self, task: &ClickTask) -> Result<()> {
        for link in &task.links {
            // A move would otherwise bring back what it has not carried over yet.
            for earlier in self.kernel.store.moves_of(*link).await? {
                if earlier.workspace != task.workspace {
                    self.erase_all_of(earlier.workspace, *link).await?;
                }
            }
            match task.kind {
                ClickTaskKind::Purge => self.erase_all_of(task.workspace, *link).await?,
                _ => self.kernel.clicks.erase(task.workspace, *link).await?,
            }
        }
        self.statistics.repair_summaries_briefly().await
    }

    async fn erase_all_of(&self, workspace: WorkspaceId, link: LinkId) -> Result<()> {
        self.kernel.clicks.erase(workspace, link).await?;
        self.delete_matching(workspace, &conversions_on(link)).await
    }

    pub(crate) async fn erase_workspace(&self, workspace: WorkspaceId) -> Result<()> {
        for task in self.kernel.store.moves_from(workspace).await? {
            self.finish_move(&task).await?;
        }
        self.delete_matching(workspace, &ConversionFilter::default())
            .await?;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction.delete_conversion_records_of(workspace).await?;
        transaction.commit().await?;
        Ok(self
            .kernel
            .clicks
            .erase_workspace(workspace, self.kernel.now())
            .await?)
    }

    /// This is the part of a move that a request may do.
    pub(crate) async fn move_clicks(&self, task: &ClickTask) -> Result<()> {
        for (to, links) in self.whereabouts(task).await? {
            let Some(to) = to else { continue };
            self.kernel
                .clicks
                .relocate(task.workspace, to, &links, self.kernel.now())
                .await?;
            for link in links {
                self.move_conversions(task.workspace, to, link).await?;
            }
        }
        self.statistics.repair_summaries_briefly().await
    }

    pub(crate) async fn finish_move(&self, task: &ClickTask) -> Result<()> {
        self.move_clicks(task).await?;
        for (to, links) in self.whereabouts(task).await? {
            if let Some(to) = to {
                self.kernel
                    .clicks
                    .relocate_in_clickhouse(task.workspace, to, &links)
                    .await?;
                continue;
            }
            for link in links {
                self.erase_all_of(task.workspace, link).await?;
            }
        }
        Ok(())
    }

    /// Groups the links that are elsewhere by their workspace, as they may have moved again. `None` has the purged ones.
    async fn whereabouts(
        &self,
        task: &ClickTask,
    ) -> Result<BTreeMap<Option<WorkspaceId>, Vec<LinkId>>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (id, name_row) in self
            .kernel
            .store
            .name_rows_by_id(task.links.iter().copied())
            .await?
        {
            let workspace = name_row.link.map(|link| link.workspace);
            if workspace != Some(task.workspace) {
                groups.entry(workspace).or_default().push(id);
            }
        }
        Ok(groups)
    }

    async fn move_conversions(
        &self,
        from: WorkspaceId,
        to: WorkspaceId,
        link: LinkId,
    ) -> Result<()> {
        while let conversions = self
            .background
            .some_conversions(from, &conversions_on(link))
            .await?
            && !conversions.is_empty()
        {
            let mut transaction = self.kernel.begin(Lock::None).await?;
            self.copy_conversions(&mut transaction, from, to, &conversions)
                .await?;
            self.commit_deletion(transaction, from, &conversions)
                .await?;
            let clicks = Vec::from_iter(conversions.iter().map(|conversion| conversion.click));
            self.copy_to_reports(to, &clicks).await?;
        }
        Ok(())
    }

    async fn copy_conversions(
        &self,
        transaction: &mut Transaction,
        from: WorkspaceId,
        to: WorkspaceId,
        conversions: &[Conversion],
    ) -> Result<()> {
        let keys = Vec::from_iter(conversions.iter().map(|conversion| conversion.click));
        let mut clicks = self.kernel.store.converted_clicks(from, &keys).await?;
        for click in &mut clicks {
            click.workspace = to;
        }
        let mut events = Vec::from_iter(
            conversions
                .iter()
                .map(|conversion| conversion.facts.event.clone()),
        );
        events.sort_unstable();
        events.dedup();
        transaction.add_event_names(to, events).await?;
        transaction.set_click_details(clicks).await?;
        Ok(transaction.copy_conversions(from, to, conversions).await?)
    }
}

fn conversions_on(link: LinkId) -> ConversionFilter {
    ConversionFilter {
        link: Some(link),
        ..ConversionFilter::default()
    }
}
