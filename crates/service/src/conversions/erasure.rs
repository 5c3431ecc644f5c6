//! Deleting conversions: one, a customer's, an event's, or those of a link's clicks.

use std::sync::Arc;

use hoplet_analytics::Pipeline;
use hoplet_domain::{
    Conversion, ConversionFacts, ConversionId, EventKey, LinkId, Refusal, WorkspaceId, limits,
};
use hoplet_store::{ClickErasure, ClickTask, ClickTaskKind, ConversionFilter, Lock, PageWindow};
use serde_json::json;

use super::Conversions;
use super::listing::position_of;
use crate::kernel::{Actor, Error, Permission, Result, Transaction};
use crate::links::LinkAddress;

impl Conversions {
    pub async fn delete(&self, actor: &Actor, id: ConversionId) -> Result<()> {
        let workspace = actor.may(Permission::WriteConversions)?;
        let filter = ConversionFilter {
            id: Some(id),
            ..ConversionFilter::default()
        };
        let conversions = self
            .kernel
            .store
            .some_conversions(workspace, &filter)
            .await?;
        let Some(conversion) = conversions.first() else {
            return Err(Error::NotFound(Refusal::ConversionNotFound));
        };
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction.audit(
            actor,
            "conversion.delete",
            conversion.facts.event.name(),
            json!({"id": id.0.to_string()}),
        );
        self.commit_deletion(transaction, workspace, &conversions)
            .await
    }

    /// The audit log does not name the customer.
    pub async fn erase_customer(&self, actor: &Actor, customer_id: &str) -> Result<()> {
        let workspace = actor.may(Permission::WriteConversions)?;
        let customer_id = ConversionFacts::parse_id("customerId", customer_id)?;
        let filter = ConversionFilter {
            customer_id: Some(customer_id.clone()),
            ..ConversionFilter::default()
        };
        let conversions = self
            .kernel
            .store
            .some_conversions(workspace, &filter)
            .await?;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        let had_waiting_events = transaction
            .delete_waiting_stripe_events_of(workspace, &customer_id)
            .await?;
        if conversions.is_empty() && !had_waiting_events {
            return Err(Error::NotFound(Refusal::CustomerNotFound));
        }
        transaction.audit(actor, "customer.erase", "", json!({}));
        self.commit_deletion(transaction, workspace, &conversions)
            .await?;
        self.delete_matching(workspace, &filter).await
    }

    /// Deletes all conversions of an event, such as a test or a forged one, and frees its name.
    pub async fn delete_event(&self, actor: &Actor, event: EventKey) -> Result<()> {
        let workspace = actor.may(Permission::EraseClicks)?;
        if !self
            .kernel
            .store
            .event_names(workspace)
            .await?
            .0
            .contains(&event)
        {
            return Ok(());
        }
        // The name goes last, so that a deletion that was interrupted can be asked for again.
        self.delete_conversions_of_event(workspace, &event).await?;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction.delete_event_name(workspace, &event).await?;
        transaction.audit(actor, "event.delete", event.as_str(), json!({}));
        transaction.commit().await?;
        // Those that came meanwhile would be left without a name.
        self.delete_conversions_of_event(workspace, &event).await
    }

    /// Erases a link's clicks with their conversions. It also works on a deleted link, until that is swept.
    pub async fn erase_clicks(
        self: &Arc<Self>,
        actor: &Actor,
        address: &LinkAddress,
        pipeline: &Arc<Pipeline>,
    ) -> Result<()> {
        let link = self
            .links
            .find_even_if_deleted(actor.may(Permission::EraseClicks)?, address)
            .await?;
        pipeline.flush().await?;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction.audit(
            actor,
            "link.erase_clicks",
            self.kernel.policy().domains.short_url(&link.name),
            json!({}),
        );
        let (erasure, task) = self
            .begin_erasure(
                &mut transaction,
                ClickTaskKind::Erase,
                link.workspace,
                link.id,
            )
            .await?;
        transaction.commit().await?;
        // The client may leave, and the erasure goes on.
        let room = self.clone();
        let erasing = tokio::spawn(async move {
            room.erase_clicks_in(&task).await?;
            room.delete_matching(erasure.workspace, &conversions_of(&erasure))
                .await?;
            room.end_pass(&task).await
        });
        erasing.await?
    }

    /// After the commit, no conversion is attributed to an earlier click on the link. The task erases the clicks.
    pub(crate) async fn begin_erasure(
        &self,
        transaction: &mut Transaction,
        kind: ClickTaskKind,
        workspace: WorkspaceId,
        link: LinkId,
    ) -> Result<(ClickErasure, ClickTask)> {
        let erasure = ClickErasure {
            workspace,
            link,
            erased_at: self.kernel.now(),
        };
        transaction.note_click_erasure(&erasure).await?;
        let task = self
            .add_click_task(transaction, kind, workspace, vec![link])
            .await?;
        Ok((erasure, task))
    }

    /// Deletes what an interrupted erasure of clicks has left, and what was committed while one ran.
    pub(crate) async fn finish_erasures(&self) -> Result<()> {
        for erasure in self
            .kernel
            .store
            .due_click_erasures(self.kernel.now())
            .await?
        {
            self.delete_matching(erasure.workspace, &conversions_of(&erasure))
                .await?;
            let mut transaction = self.kernel.begin(Lock::None).await?;
            transaction.finish_click_erasure(&erasure).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// The filter must be one that an index serves.
    pub(super) async fn delete_matching(
        &self,
        workspace: WorkspaceId,
        filter: &ConversionFilter,
    ) -> Result<()> {
        while let conversions = self.background.some_conversions(workspace, filter).await?
            && !conversions.is_empty()
        {
            self.commit_deletion(
                self.kernel.begin(Lock::None).await?,
                workspace,
                &conversions,
            )
            .await?;
        }
        Ok(())
    }

    /// No index has the event, so this walks through the workspace's conversions once.
    async fn delete_conversions_of_event(
        &self,
        workspace: WorkspaceId,
        event: &EventKey,
    ) -> Result<()> {
        let filter = ConversionFilter {
            event: Some(event.clone()),
            ..ConversionFilter::default()
        };
        let mut window = PageWindow {
            after: None,
            limit: limits::CONVERSIONS_PER_READ,
        };
        while let conversions = self
            .background
            .conversions(workspace, &filter, window)
            .await?
            && let Some(last) = conversions.last()
        {
            window.after = Some(position_of(last));
            self.commit_deletion(
                self.kernel.begin(Lock::None).await?,
                workspace,
                &conversions,
            )
            .await?;
        }
        Ok(())
    }

    pub(super) async fn commit_deletion(
        &self,
        mut transaction: Transaction,
        workspace: WorkspaceId,
        conversions: &[Conversion],
    ) -> Result<()> {
        transaction
            .delete_conversions(workspace, conversions)
            .await?;
        transaction.commit().await?;
        let clicks = Vec::from_iter(conversions.iter().map(|conversion| conversion.click));
        if let Err(error) = self.copy_to_reports(workspace, &clicks).await {
            // The clicks stay due, so the worker makes up for it.
            tracing::warn!(%error, "reports still count conversions that were deleted");
        }
        Ok(())
    }
}

fn conversions_of(erasure: &ClickErasure) -> ConversionFilter {
    ConversionFilter {
        link: Some(erasure.link),
        click_times: Some(0..erasure.erased_at.as_millisecond() + 1),
        ..ConversionFilter::default()
    }
}
