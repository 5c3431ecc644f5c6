//! Erasing a link's text from every place that has it. Its tombstone stays.

use std::sync::Arc;

use hoplet_analytics::Pipeline;
use hoplet_domain::{DomainId, Domains, LinkId, Name, limits};
use hoplet_store::{ClickTask, ClickTaskKind, Lock, NameRow, Purge};
use serde_json::{Value, json};

use super::room::Erasure;
use crate::kernel::{Actor, Permission, Result};
use crate::links::{LinkAddress, follow_tag_shares};
use crate::statistics::parse_cursor;

impl Erasure {
    /// It also takes a link that has been deleted or swept, as logs outlast those.
    pub async fn purge(
        self: &Arc<Self>,
        actor: &Actor,
        address: &LinkAddress,
        pipeline: &Arc<Pipeline>,
    ) -> Result<()> {
        let found = self
            .links
            .find_even_if_swept(actor.may(Permission::EraseClicks)?, address)
            .await?;
        // The client may leave, and the purge goes on.
        let room = self.clone();
        let actor = *actor;
        let pipeline = pipeline.clone();
        tokio::spawn(async move { room.erase_link(&actor, &found, pipeline).await }).await?
    }

    async fn erase_link(
        &self,
        actor: &Actor,
        found: &NameRow,
        pipeline: Arc<Pipeline>,
    ) -> Result<()> {
        let now = self.kernel.now();
        let mut transaction = self.kernel.begin(Lock::Both).await?;
        if let Some(link) = transaction.link(&found.name).await? {
            transaction.leave_tombstone(&link, now).await?;
            transaction
                .add_purge(Purge {
                    link: Some(link.id),
                    changed_at: now,
                })
                .await?;
            follow_tag_shares(&mut transaction, &[link], now).await?;
        }
        transaction
            .erase_mentions_of_link(found.workspace, found.id)
            .await?;
        let (_, task) = self
            .conversions
            .begin_erasure(
                &mut transaction,
                ClickTaskKind::Purge,
                found.workspace,
                found.id,
            )
            .await?;
        let url = self.kernel.policy().domains.short_url(&found.name);
        transaction.audit(actor, "link.purge", url, json!({}));
        transaction.commit().await?;

        self.finish_purge(&task, Some(&pipeline)).await?;
        self.conversions.end_pass(&task).await
    }

    /// The text goes before the clicks, so that it does not wait for a store of clicks that is away.
    pub(super) async fn finish_purge(
        &self,
        task: &ClickTask,
        pipeline: Option<&Arc<Pipeline>>,
    ) -> Result<()> {
        let domains = self.kernel.policy().domains.clone();
        for &link in &task.links {
            let names = self.kernel.store.all_names_of(link).await?;
            self.erase_from_audit_log(&names).await?;
            self.erase_from_deliveries(link, &names).await?;
            // A long answer is stored in parts, and no cut goes through both the id and the short URL.
            let urls = names
                .iter()
                .map(|name| json!(domains.short_url(name)).to_string());
            self.erase_answers(&Vec::from_iter(urls.chain([quoted_id(link)])))
                .await?;

            if let Some(pipeline) = pipeline {
                pipeline.flush().await?;
            }
            self.conversions.erase_clicks_in(task).await?;
            // Until now, its clicks could still be announced.
            self.erase_from_deliveries(link, &names).await?;
        }
        Ok(())
    }

    async fn erase_from_audit_log(&self, names: &[Name]) -> Result<()> {
        let domains = self.kernel.policy().domains.clone();
        let paths = Vec::from_iter(names.iter().map(|name| path_of(&domains, name)));
        let mut changes = self.background.audited_changes_with(&paths).await?;
        changes.retain(|change| {
            names
                .iter()
                .any(|name| is_url_of(&domains, name, &change.subject))
        });
        for changes in changes.chunks(limits::EDITS_PER_COMMIT) {
            let mut transaction = self.kernel.begin(Lock::None).await?;
            for change in changes {
                transaction.erase_audit_details(change).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    async fn erase_from_deliveries(&self, link: LinkId, names: &[Name]) -> Result<()> {
        let codes = names
            .iter()
            .map(|name| format!(r#""code":{}"#, json!(name.code.as_str())));
        for id in self
            .background
            .deliveries_with(&Vec::from_iter(codes.chain([quoted_id(link)])))
            .await?
        {
            let body = self
                .kernel
                .store
                .delivery_body(id)
                .await?
                .unwrap_or_default();
            let mut event: Value = serde_json::from_str(&body).unwrap_or_default();
            let body = match without_link(&mut event, link) {
                Remainder::All => continue,
                Remainder::Some => Some(event.to_string()),
                Remainder::Nothing => None,
            };
            let mut transaction = self.kernel.begin(Lock::None).await?;
            transaction.replace_delivery_body(id, body).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    pub(super) async fn erase_answers(&self, texts: &[String]) -> Result<()> {
        for id in self.background.answers_with(texts).await? {
            let mut transaction = self.kernel.begin(Lock::Links).await?;
            transaction.erase_answer(&id).await?;
            transaction.commit().await?;
        }
        Ok(())
    }
}

fn quoted_id(link: LinkId) -> String {
    json!(link.0.to_string()).to_string()
}

enum Remainder {
    All,
    Some,
    Nothing,
}

/// An event about clicks may be about other links too, whose receiver must still hear of them.
fn without_link(event: &mut Value, link: LinkId) -> Remainder {
    if event["data"]["link"]["id"].as_str() == Some(&link.0.to_string()) {
        return Remainder::Nothing;
    }
    let Some(clicks) = event
        .pointer_mut("/data/clicks")
        .and_then(Value::as_array_mut)
    else {
        return Remainder::All;
    };
    let before = clicks.len();
    clicks.retain(|click| {
        !parse_cursor(click["id"].as_str().unwrap_or_default()).is_ok_and(|key| key.link == link)
    });
    match clicks.len() {
        0 => Remainder::Nothing,
        left if left == before => Remainder::All,
        _ => Remainder::Some,
    }
}

/// Returns the end of the name's short URL, from the slash before its code.
fn path_of(domains: &Domains, name: &Name) -> String {
    let site = domains.get(name.domain).url.to_string();
    domains.short_url(name)[site.len()..].into()
}

/// The public URL may have been another when the entry was made.
fn is_url_of(domains: &Domains, name: &Name, url: &str) -> bool {
    let Some(site) = url.strip_suffix(&path_of(domains, name)) else {
        return false;
    };
    match domains.split_short_url(url) {
        Some((domain, code)) => domain.id == name.domain && code == name.code.as_str(),
        None => {
            name.domain == DomainId::DEFAULT || site == domains.get(name.domain).url.to_string()
        }
    }
}
