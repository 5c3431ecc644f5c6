//! The only way to commit. It audits, emits events and evicts.

use hoplet_api_types::{ConversionEventData, LinkChangeData, LinkEventData};
use hoplet_domain::Conversion;
use hoplet_store::KeyChange;
use jiff::Timestamp;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use hoplet_api_types::LinkResponse;
use hoplet_domain::{Link, WorkspaceId};
use hoplet_store::{AuditEntry, Lock, WebhookEvent, Writer};
use serde_json::Value;

use super::outbox::Outbox;
use super::{Actor, Kernel, Result};

/// It holds a lock, and derefs to the store's statements. Dropping it undoes its work.
pub(crate) struct Transaction {
    kernel: Arc<Kernel>,
    writer: Writer,
    outbox: Outbox,
    key_changes: Vec<KeyChange>,
}

impl Kernel {
    #[expect(clippy::disallowed_methods, reason = "this is the one place for it")]
    pub(crate) async fn begin(self: &Arc<Self>, lock: Lock) -> Result<Transaction> {
        Ok(Transaction {
            kernel: self.clone(),
            writer: self.store.write(lock).await?,
            outbox: Outbox::new(),
            key_changes: Vec::new(),
        })
    }
}

impl Transaction {
    pub(super) fn kernel(&self) -> &Arc<Kernel> {
        &self.kernel
    }

    /// Adds an entry to the audit log of the actor's workspace.
    pub(crate) fn audit(
        &mut self,
        actor: &Actor,
        action: &str,
        subject: impl ToString,
        details: Value,
    ) {
        let entry = actor.audit_entry(action, subject, details, self.kernel.now());
        self.writer.add_audit_entry(entry);
    }

    /// Adds an entry that only administrators see.
    pub(crate) fn audit_globally(
        &mut self,
        actor: &Actor,
        action: &str,
        subject: impl ToString,
        details: Value,
    ) {
        let entry = actor.audit_entry(action, subject, details, self.kernel.now());
        self.writer.add_audit_entry(AuditEntry {
            workspace: None,
            ..entry
        });
    }

    /// Lets an owner undo what a key does. `links` is one edited link, or new links with consecutive ids.
    pub(crate) fn note_for_undo(&mut self, actor: &Actor, links: &[Link], time: Timestamp) {
        let Some((key, first)) = actor.key().zip(links.first()) else {
            return;
        };
        let change = KeyChange {
            key: key.id,
            workspace: first.workspace,
            time,
            first_link: first.id,
            links: links.len() as u64,
            version: first.version,
        };
        if !self
            .key_changes
            .last_mut()
            .is_some_and(|last| last.absorb(&change))
        {
            self.key_changes.push(change);
        }
    }

    /// `data` is called only if a webhook wants the event.
    pub(crate) async fn emit(
        &mut self,
        workspace: WorkspaceId,
        event: WebhookEvent,
        data: impl Fn() -> LinkChangeData,
    ) -> Result<()> {
        self.outbox
            .load_webhooks(&mut self.writer, vec![workspace])
            .await?;
        self.outbox.add(workspace, event, data, self.kernel.now());
        Ok(())
    }

    pub(crate) async fn emit_for_conversion(
        &mut self,
        conversion: &Conversion,
        data: impl Fn() -> ConversionEventData,
    ) -> Result<()> {
        self.outbox
            .load_webhooks(&mut self.writer, vec![conversion.workspace])
            .await?;
        for delivery in self.outbox.add(
            conversion.workspace,
            WebhookEvent::ConversionCreated,
            data,
            self.kernel.now(),
        ) {
            delivery.conversion = Some(conversion.id);
        }
        Ok(())
    }

    pub(crate) async fn emit_for_links(
        &mut self,
        event: WebhookEvent,
        links: &[Link],
    ) -> Result<()> {
        let workspaces = links.iter().map(|link| link.workspace).collect();
        self.outbox
            .load_webhooks(&mut self.writer, workspaces)
            .await?;
        let policy = self.kernel.policy();
        let now = self.kernel.now();
        for link in links {
            let data = || LinkEventData {
                link: LinkResponse::new(link.clone(), &policy, now),
            };
            self.outbox.add(link.workspace, event, data, now);
        }
        Ok(())
    }

    /// This node has dropped what the commit outdates before anyone is told of success.
    pub(crate) async fn commit(self) -> Result<()> {
        let Self {
            kernel,
            mut writer,
            outbox,
            key_changes,
        } = self;
        writer.insert_deliveries(outbox.into_deliveries()).await?;
        writer.insert_key_changes(key_changes).await?;
        let numbered = writer.number().await?;
        let invalidations = numbered.invalidations.clone();
        let last_change = numbered.last_change;
        let committed = numbered.commit().await;
        // A commit that timed out may have gone through all the same.
        kernel.caches.evict(&invalidations, last_change);
        committed?;

        if invalidations.policy || invalidations.access || !invalidations.names.is_empty() {
            kernel.caches.announce_change();
        }
        if invalidations.policy {
            // The change is made whether or not this works, and following the feed makes up for it.
            let _ = kernel.caches.policy.reload(&kernel.store).await;
        }
        Ok(())
    }
}

impl Deref for Transaction {
    type Target = Writer;

    fn deref(&self) -> &Writer {
        &self.writer
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Writer {
        &mut self.writer
    }
}
