//! Storing a change of a link, with its version, its history and its events.

use super::edit::Edit;
use super::room::Links;
use crate::abuse::Candidate;
use crate::kernel::{Actor, Result, Transaction};
use hoplet_api_types::LinkChangeData;
use hoplet_api_types::LinkResponse;
use hoplet_domain::{Inspection, Link, LinkOptions};
use hoplet_store::{Purge, WebhookEvent};

/// These two actions of the history tell when a link was deleted.
pub(super) const DELETE: &str = "delete";
pub(super) const RESTORE: &str = "restore";

impl Links {
    pub(super) async fn record(
        &self,
        transaction: &mut Transaction,
        actor: &Actor,
        edit: &Edit,
        before: &Link,
        mut after: Link,
    ) -> Result<Link> {
        let now = self.kernel.now();
        let policy = self.kernel.policy().clone();
        after.version = before.version + 1;
        after.updated_at = now.max(before.updated_at);
        if (Candidate {
            before: Some(&before.options),
            after: &after.options,
        })
        .new_destinations()
        .next()
        .is_some()
        {
            after.author = actor.user;
        }
        // A colleague's small edit of a card must not lift the warning or the block on its author's link.
        let blocks = &policy.blocks;
        let is_suspect =
            blocks.users.contains(&after.author) || blocks.untrusted_users.contains(&after.author);
        let shows_something_new = !after.options.presentation.is_empty()
            && after.options.presentation != before.options.presentation;
        if shows_something_new && !is_suspect {
            after.author = actor.user;
        }
        if !before
            .options
            .destinations()
            .eq(after.options.destinations())
        {
            let title = after
                .inspection
                .title
                .take()
                .filter(|_| after.options.url == before.options.url);
            // A broken link stays so until the check that follows at once, which tells of its
            // recovery.
            let awaits_check = after.inspection.broken_since.is_some()
                && self.config.inspection.check_interval.is_some();
            after.inspection = Inspection {
                title,
                ..if awaits_check {
                    after.inspection
                } else {
                    Inspection::default()
                }
            };
            if self.config.inspection.is_on() {
                transaction.schedule_inspections(&[after.id], now).await?;
            }
        }
        if before.options.guards.max_clicks.is_none() && after.options.guards.max_clicks.is_some() {
            after.uses = after.uses.max(after.clicks);
            transaction.set_uses(&after.name, after.uses).await?;
        }
        transaction.update_link(before, &after).await?;
        if outdates_cached_redirect(before, &after) {
            transaction
                .add_purge(Purge {
                    link: Some(after.id),
                    changed_at: now,
                })
                .await?;
        }

        let (action, event) = match (before.deleted_at, after.deleted_at, edit) {
            (None, Some(_), _) => (DELETE, WebhookEvent::LinkDeleted),
            (Some(_), None, _) => (RESTORE, WebhookEvent::LinkRestored),
            (.., Edit::Revert(..) | Edit::Undo(_)) => ("revert", WebhookEvent::LinkUpdated),
            _ => ("edit", WebhookEvent::LinkUpdated),
        };
        let changes =
            before
                .options
                .differences(&after.options, &policy.domains, after.name.domain);
        transaction
            .add_revision(
                before,
                &after,
                action,
                actor.user,
                actor.key().map(|key| key.id),
                matches!(edit, Edit::Undo(_)),
            )
            .await?;
        transaction.note_for_undo(actor, std::slice::from_ref(&after), after.updated_at);
        let data = || LinkChangeData {
            link: LinkResponse::new(after.clone(), &policy, now),
            changes: changes.clone(),
        };
        transaction.emit(after.workspace, event, data).await?;
        transaction.audit(
            actor,
            &format!("link.{action}"),
            policy.domains.short_url(&after.name),
            changes.into(),
        );
        Ok(after)
    }
}

/// It names the fields that no redirect shows, so that a new field causes a purge.
fn outdates_cached_redirect(before: &Link, after: &Link) -> bool {
    if before.options.cache_seconds.unwrap_or(0) == 0 {
        return false;
    }
    let relabelled = LinkOptions {
        title: after.options.title.clone(),
        tags: after.options.tags.clone(),
        annotations: after.options.annotations.clone(),
        ..before.options.clone()
    };
    relabelled != after.options || before.deleted_at != after.deleted_at
}
