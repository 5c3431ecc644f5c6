//! One action on many links. A few are changed at once, and more become a job.

use hoplet_domain::{
    Invalid, Link, LinkId, LinkPatch, ListEdits, Name, Refusal, WorkspaceId, fold, limits,
    parse_tags,
};
use hoplet_domain::{Patch, Utm};
use hoplet_store::{BulkAction, BulkCounts, BulkEdit, Lock, NameRow};

use super::batches::{check_batch_size, isolate_refusal};
use super::edit::Edit;
use super::listing::ListRequest;
use super::lookup::LinkAddress;
use super::room::Links;
use crate::kernel::{Actor, Error, Permission, Result, new_id};

/// Which links an action is for.
pub enum BulkSelection {
    Listed(Vec<LinkAddress>),
    /// All links that the request matches, on whatever page.
    Matching(ListRequest),
}

pub enum BulkOutcome {
    Done(BulkResult),
    /// [`Links::bulk_edits`] tells how far the job has got.
    Started,
}

#[derive(Default)]
pub struct BulkResult {
    pub counts: BulkCounts,
    pub changed: Vec<Name>,
    /// The first refusal, with the name of its link if that was found.
    pub first_failure: Option<(Option<Name>, Error)>,
}

impl Links {
    pub async fn edit_in_bulk(
        &self,
        actor: &Actor,
        selection: BulkSelection,
        action: BulkAction,
    ) -> Result<BulkOutcome> {
        let workspace = actor.may(Permission::WriteLinks)?;
        if let BulkAction::AddTags(tags) | BulkAction::RemoveTags(tags) = &action {
            parse_tags("tags", tags)?;
        }
        if let BulkAction::SetUtm(utm) = &action {
            let checked = Utm::default().patched(utm.clone().into())?;
            checked.ok_or_else(|| Invalid::new("utm", Refusal::NoUtmGiven))?;
        }
        match selection {
            BulkSelection::Listed(addresses) => {
                check_batch_size(addresses.len())?;
                let mut links = Vec::new();
                for address in &addresses {
                    links.push(isolate_refusal(
                        self.find_even_if_deleted(workspace, address).await,
                    )?);
                }
                self.edit_at_once(actor, links, &action).await
            }
            BulkSelection::Matching(request) => {
                let ids = self.matching_links(workspace, &request).await?;
                if ids.len() > limits::BULK_EDIT_LINKS {
                    return Err(Invalid::new(
                        "link",
                        Refusal::TooManyMatches {
                            limit: limits::BULK_EDIT_LINKS,
                        },
                    )
                    .into());
                }
                self.edit_or_start(actor, ids, action).await
            }
        }
    }

    /// Returns all of the selected links, deleted ones too, or the first refusal.
    pub(crate) async fn selected(
        &self,
        actor: &Actor,
        selection: BulkSelection,
        limit: usize,
    ) -> Result<Vec<Link>> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let mut links = Vec::new();
        match selection {
            BulkSelection::Listed(addresses) => {
                check_batch_size(addresses.len())?;
                for address in &addresses {
                    links.push(self.find_even_if_deleted(workspace, address).await?);
                }
            }
            BulkSelection::Matching(request) => {
                let ids = self.matching_links(workspace, &request).await?;
                if ids.len() > limit {
                    return Err(Invalid::new("link", Refusal::TooManyMatches { limit }).into());
                }
                let name_rows = self.kernel.store.name_rows_by_id(ids.into_iter()).await?;
                links.extend(name_rows.into_values().filter_map(NameRow::into_link));
            }
        }
        self.refresh_totals(&mut links).await;
        Ok(links)
    }

    /// It works like [`Self::replace_tag`], but does not wait for many links.
    pub async fn replace_tag_in_bulk(
        &self,
        actor: &Actor,
        tag: &str,
        to: Option<&str>,
    ) -> Result<BulkOutcome> {
        let (action, ids) = self.prepare_tag_replacement(actor, tag, to).await?;
        self.edit_or_start(actor, ids, action).await
    }

    /// Lists the workspace's job that is running, and those that have ended lately.
    pub async fn bulk_edits(&self, actor: &Actor) -> Result<Vec<BulkEdit>> {
        Ok(self
            .kernel
            .store
            .bulk_edits(Some(actor.may(Permission::ReadLinks)?))
            .await?)
    }

    /// The links that the job has changed stay so.
    pub async fn stop_bulk_edit(&self, actor: &Actor, id: i64) -> Result<()> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let edit = self.kernel.store.bulk_edit(id).await?;
        if let Some(edit) =
            edit.filter(|edit| edit.workspace == workspace && edit.ended_at.is_none())
        {
            transaction
                .update_bulk_edit(&BulkEdit {
                    ended_at: Some(self.kernel.now()),
                    ..edit
                })
                .await?;
        }
        transaction.commit().await
    }

    pub async fn dismiss_bulk_edit(&self, actor: &Actor, id: i64) -> Result<()> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        if self
            .kernel
            .store
            .bulk_edit(id)
            .await?
            .is_some_and(|edit| edit.workspace == workspace)
        {
            transaction.delete_ended_bulk_edit(id).await?;
        }
        transaction.commit().await
    }

    /// A second one would pick its links while the first has changed only some of them.
    pub(super) async fn refuse_beside_bulk_edit(&self, workspace: WorkspaceId) -> Result<()> {
        let edits = self.kernel.store.bulk_edits(Some(workspace)).await?;
        if edits.iter().any(|edit| edit.ended_at.is_none()) {
            return Err(Error::Conflict(Refusal::BulkEditRunning));
        }
        Ok(())
    }

    pub(super) async fn edit_for(
        &self,
        action: &BulkAction,
        links: &[Result<Link>],
    ) -> Result<Edit> {
        Ok(match action.clone() {
            BulkAction::Delete => Edit::Delete,
            BulkAction::Restore => Edit::Restore,
            BulkAction::AddTags(add_tags) => LinkPatch::from(ListEdits {
                add_tags,
                ..ListEdits::default()
            })
            .into(),
            BulkAction::RemoveTags(remove_tags) => LinkPatch::from(ListEdits {
                remove_tags,
                ..ListEdits::default()
            })
            .into(),
            BulkAction::SetUtm(utm) => Edit::SetUtm(utm),
            BulkAction::RemoveUtm => LinkPatch {
                utm: Patch::Clear,
                ..LinkPatch::default()
            }
            .into(),
            BulkAction::ReplaceTag { from, to } => Edit::Retag {
                from: fold(&from),
                to,
            },
            BulkAction::UndoKey { key, since } => self.undo_edit(links, key, since).await?,
        })
    }

    /// A link that has been swept, or has moved to another workspace, is not found.
    pub(super) async fn links_by_id(
        &self,
        workspace: WorkspaceId,
        ids: &[LinkId],
    ) -> Result<Vec<Result<Link>>> {
        let mut name_rows = self
            .kernel
            .store
            .name_rows_by_id(ids.iter().copied())
            .await?;
        let link = |id: &LinkId| {
            name_rows
                .remove(id)
                .and_then(NameRow::into_link)
                .filter(|link| link.workspace == workspace)
                .ok_or_else(|| Error::LinkNotFound(id.0.to_string()))
        };
        Ok(ids.iter().map(link).collect())
    }

    pub(super) async fn edit_or_start(
        &self,
        actor: &Actor,
        mut ids: Vec<LinkId>,
        action: BulkAction,
    ) -> Result<BulkOutcome> {
        let workspace = actor.may(Permission::WriteLinks)?;
        if ids.len() <= limits::IMMEDIATE_BULK_EDIT_LINKS {
            return self
                .edit_at_once(
                    actor,
                    self.links_by_id(actor.may(Permission::WriteLinks)?, &ids)
                        .await?,
                    &action,
                )
                .await;
        }
        // Links with neighbouring ids share their rows of search words. An undo needs the order that it has.
        if !matches!(action, BulkAction::UndoKey { .. }) {
            ids.sort_unstable();
        }
        let edit = BulkEdit {
            id: new_id(),
            workspace,
            user: actor.user,
            action,
            total: ids.len() as u64,
            counts: BulkCounts::default(),
            first_failure: None,
            ended_at: None,
        };
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        self.refuse_beside_bulk_edit(workspace).await?;
        for earlier in self.kernel.store.bulk_edits(Some(workspace)).await? {
            transaction.delete_ended_bulk_edit(earlier.id).await?;
        }
        transaction.insert_bulk_edit(&edit, &ids).await?;
        transaction.commit().await?;
        Ok(BulkOutcome::Started)
    }

    async fn edit_at_once(
        &self,
        actor: &Actor,
        links: Vec<Result<Link>>,
        action: &BulkAction,
    ) -> Result<BulkOutcome> {
        let edit = self.edit_for(action, &links).await?;
        let mut result = BulkResult::default();
        for before in links.chunks(limits::EDITS_PER_COMMIT) {
            result.add(
                action,
                before,
                self.apply(actor, before.to_vec(), &edit, None).await?,
            );
        }
        Ok(BulkOutcome::Done(result))
    }
}

impl BulkResult {
    pub(super) fn add(
        &mut self,
        action: &BulkAction,
        before: &[Result<Link>],
        after: Vec<Result<Link>>,
    ) {
        for (before, after) in before.iter().zip(after) {
            let before = before.as_ref().ok();
            match after {
                Ok(link) if before.is_some_and(|before| before.version == link.version) => {
                    self.counts.unchanged += 1
                }
                Ok(link) => {
                    self.counts.changed += 1;
                    self.changed.push(link.name);
                }
                Err(Error::LinkDeleted(_)) if matches!(action, BulkAction::Delete) => {
                    self.counts.unchanged += 1
                }
                Err(error) => {
                    self.counts.failed += 1;
                    self.first_failure
                        .get_or_insert((before.map(|link| link.name.clone()), error));
                }
            }
        }
    }
}
