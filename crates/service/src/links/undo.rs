//! What a key has done to links, and undoing all of it.

use std::collections::{HashMap, HashSet};

use hoplet_api_types::UndoStep;
use hoplet_domain::{
    Invalid, KeyId, Link, LinkId, LinkSnapshot, Refusal, UndoPlan, WorkspaceId, limits,
};
use hoplet_store::{AuditEntry, BulkAction};
use jiff::Timestamp;
use serde_json::{Map, Value};
use tokio::time::timeout;

use super::recording::{DELETE, RESTORE};
use super::{BulkOutcome, BulkResult, Edit, Links};
use crate::kernel::{Actor, Error, PageRequest, Paged, Permission, Result, parse_limit};

/// The audit log's names for what an undo takes back.
const UNDONE_ACTIONS: [&str; 6] = [
    "link.create",
    "link.import",
    "link.edit",
    "link.revert",
    "link.delete",
    "link.restore",
];

pub struct KeyChanges {
    pub total: usize,
    pub links: Paged<ChangedLink>,
    /// `None` if the audit log could not be searched in time.
    pub other_actions: Option<Vec<AuditEntry>>,
}

pub struct ChangedLink {
    pub link: Link,
    pub step: UndoStep,
    /// An undo would put each of these back from `to` to `from`.
    pub changes: Map<String, Value>,
    pub kept_fields: Vec<&'static str>,
}

pub struct PlannedUndo {
    /// The plan holds for this version of the link alone.
    pub(super) version: u64,
    pub(super) plan: UndoPlan,
}

impl Links {
    /// It works for a revoked key too.
    pub async fn key_changes(
        &self,
        actor: &Actor,
        key: KeyId,
        since: Option<Timestamp>,
        page: &PageRequest,
    ) -> Result<KeyChanges> {
        let workspace = actor.may(Permission::OverseeKeys)?;
        let since = self.check_undo(workspace, key, since).await?;
        let limit = parse_limit(page.limit, limits::DEFAULT_PAGE_LINKS, limits::PAGE_LINKS)?;
        let ids = self.links_touched_by(workspace, key, since).await?;

        let skipped = page.cursor.as_deref().map_or(Ok(0), str::parse::<usize>);
        let skipped = skipped
            .map_err(|_| Invalid::new("cursor", Refusal::InvalidCursor))?
            .min(ids.len());
        let end = ids.len().min(skipped + limit);
        let mut entries = Vec::new();
        for link in self
            .links_by_id(workspace, &ids[skipped..end])
            .await?
            .into_iter()
            .flatten()
        {
            let plan = self.plan_undo(&link, key, since).await?;
            entries.push(self.describe_undo(link, plan));
        }

        let store = &self.kernel.store;
        let others = store.audit_log_of_key(
            workspace,
            key,
            since,
            &UNDONE_ACTIONS,
            limits::UNDO_OTHER_ACTIONS,
        );
        Ok(KeyChanges {
            total: ids.len(),
            links: Paged {
                entries,
                next_cursor: (end < ids.len()).then(|| end.to_string()),
            },
            other_actions: timeout(limits::KEY_NAME_TIMEOUT, others)
                .await
                .ok()
                .and_then(Result::ok),
        })
    }

    /// After an interruption, the same request does the rest.
    pub async fn undo_key(
        &self,
        actor: &Actor,
        key: KeyId,
        since: Option<Timestamp>,
    ) -> Result<BulkResult> {
        let (action, ids) = self.prepare_undo(actor, key, since).await?;
        let mut result = BulkResult::default();
        for ids in ids.chunks(limits::EDITS_PER_COMMIT) {
            let before = self
                .links_by_id(actor.may(Permission::OverseeKeys)?, ids)
                .await?;
            let edit = self.edit_for(&action, &before).await?;
            result.add(
                &action,
                &before,
                self.apply(actor, before.clone(), &edit, None).await?,
            );
        }
        Ok(result)
    }

    /// It works like [`Self::undo_key`], but does not wait for many links.
    pub async fn undo_key_in_bulk(
        &self,
        actor: &Actor,
        key: KeyId,
        since: Option<Timestamp>,
    ) -> Result<BulkOutcome> {
        let (action, ids) = self.prepare_undo(actor, key, since).await?;
        self.edit_or_start(actor, ids, action).await
    }

    pub(super) async fn undo_edit(
        &self,
        links: &[Result<Link>],
        key: KeyId,
        since: Timestamp,
    ) -> Result<Edit> {
        let mut plans = HashMap::new();
        for link in links.iter().flatten() {
            let plan = self.plan_undo(link, key, since).await?;
            plans.insert(
                link.id,
                PlannedUndo {
                    version: link.version,
                    plan,
                },
            );
        }
        Ok(Edit::Undo(plans))
    }

    async fn prepare_undo(
        &self,
        actor: &Actor,
        key: KeyId,
        since: Option<Timestamp>,
    ) -> Result<(BulkAction, Vec<LinkId>)> {
        let workspace = actor.may(Permission::OverseeKeys)?;
        let since = self.check_undo(workspace, key, since).await?;
        self.refuse_beside_bulk_edit(workspace).await?;
        let ids = self.links_touched_by(workspace, key, since).await?;
        Ok((BulkAction::UndoKey { key, since }, ids))
    }

    async fn check_undo(
        &self,
        workspace: WorkspaceId,
        key: KeyId,
        since: Option<Timestamp>,
    ) -> Result<Timestamp> {
        let store = &self.kernel.store;
        let now = self.kernel.now();
        let earliest = now - limits::UNDO_RECORD_LIFETIME;
        let exists = store
            .api_keys(workspace)
            .await?
            .iter()
            .any(|known| known.id == key);
        if !exists
            && store
                .key_changes(workspace, key, earliest, None, 1)
                .await?
                .is_empty()
        {
            return Err(Error::NotFound(Refusal::KeyNotFound));
        }
        let refusal = match since {
            None => Refusal::Required,
            Some(since) if since < earliest => Refusal::UndoTooFarBack {
                days: limits::UNDO_DAYS,
            },
            Some(since) if since > now + limits::CLOCK_SKEW => Refusal::InTheFuture { time: since },
            Some(since) => return Ok(since),
        };
        Err(Invalid::new("since", refusal).into())
    }

    /// The link that was touched last comes first. In that order, a new link gives up an external id before a deleted one takes it back.
    async fn links_touched_by(
        &self,
        workspace: WorkspaceId,
        key: KeyId,
        since: Timestamp,
    ) -> Result<Vec<LinkId>> {
        let mut ids = Vec::new();
        let mut seen = HashSet::new();
        let mut last = None;
        loop {
            let changes = self
                .kernel
                .store
                .key_changes(workspace, key, since, last.as_ref(), limits::PAGE_LINKS)
                .await?;
            for change in &changes {
                ids.extend(change.link_ids().rev().filter(|id| seen.insert(*id)));
                if ids.len() > limits::UNDO_LINKS {
                    return Err(Invalid::new(
                        "since",
                        Refusal::UndoTooLarge {
                            limit: limits::UNDO_LINKS,
                        },
                    )
                    .into());
                }
            }
            if changes.len() < limits::PAGE_LINKS {
                return Ok(ids);
            }
            last = changes.last().copied();
        }
    }

    /// An external id that another link will go on holding must not stand in the way of the other fields.
    async fn plan_undo(&self, link: &Link, key: KeyId, since: Timestamp) -> Result<UndoPlan> {
        let mut plan = self.plan_from_history(link, key, since).await?;
        let wanted = plan
            .target
            .held_external_id()
            .filter(|id| link.held_external_id() != Some(id));
        if let Some(id) = wanted
            && let Some(holder) = self.holder_of(link.workspace, id).await?
        {
            let of_holder = self.plan_from_history(&holder, key, since).await?;
            if of_holder.target.held_external_id() == Some(id) {
                plan.keep_external_id(link.held_external_id());
            }
        }
        Ok(plan)
    }

    async fn plan_from_history(
        &self,
        link: &Link,
        key: KeyId,
        since: Timestamp,
    ) -> Result<UndoPlan> {
        let mut is_deleted = link.deleted_at.is_some();
        let mut plan = UndoPlan::new(LinkSnapshot {
            options: link.options.clone(),
            is_deleted,
        });
        let mut version = link.version;

        while version > 1 {
            let mut revisions = self
                .kernel
                .store
                .revisions(link.id, version, limits::DEFAULT_PAGE_LINKS)
                .await?;
            revisions.retain(|revision| revision.created_at >= since);
            let Some(oldest) = revisions.last() else {
                break;
            };
            version = oldest.version - 1;
            for revision in revisions {
                let after = LinkSnapshot {
                    options: revision.after,
                    is_deleted,
                };
                if [DELETE, RESTORE].contains(&revision.action.as_str()) {
                    is_deleted = revision.action == RESTORE;
                }
                let before = LinkSnapshot {
                    options: revision.before,
                    is_deleted,
                };
                if revision.is_undo {
                    plan.pass_earlier_undo(&before, &after);
                } else if revision.key == Some(key) {
                    plan.undo(&before, &after);
                } else {
                    plan.keep(&before, &after);
                }
            }
        }
        if version == 1 && self.kernel.store.has_key_made(key, link.id, since).await? {
            plan.undo_creation(link.options.clone());
        }

        let policy = self.kernel.policy();
        let aliases = &mut plan.target.options.aliases;
        aliases.retain(|alias| {
            link.options.aliases.contains(alias) || !policy.domains.get(alias.domain).is_removed
        });
        Ok(plan)
    }

    fn describe_undo(&self, link: Link, plan: UndoPlan) -> ChangedLink {
        let policy = self.kernel.policy();
        let changes =
            plan.target
                .options
                .differences(&link.options, &policy.domains, link.name.domain);
        let step = match (link.deleted_at.is_some(), plan.target.is_deleted) {
            (false, true) => UndoStep::Delete,
            (true, false) => UndoStep::Restore,
            _ if changes.is_empty() => UndoStep::Nothing,
            _ => UndoStep::Revert,
        };
        ChangedLink {
            link,
            step,
            changes,
            kept_fields: plan.kept_fields.into_iter().collect(),
        }
    }
}
