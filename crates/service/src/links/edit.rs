//! Changing links, one or many. Every change passes here.

use hoplet_domain::{
    Destination, Link, LinkOptions, LinkPatch, ListEdits, RevertChoices, fold, limits,
};
use hoplet_domain::{DomainId, WorkspaceId};
use hoplet_domain::{Invalid, Patch, Utm};
use hoplet_domain::{LinkContext, LinkId};
use hoplet_store::Lock;
use std::collections::HashMap;

use super::aliases::claim_aliases;
use super::batches::{check_batch_size, isolate_refusal};
use super::lookup::{LinkAddress, refuse_deleted};
use super::room::Links;
use super::tag_shares;
use super::undo::PlannedUndo;
use crate::abuse::Candidate;
use crate::kernel::{Actor, Error, Permission, Result, Transaction};

pub enum Edit {
    Change(Box<LinkPatch>),
    /// The link answers 410 from now on, and can be restored until it is swept.
    Delete,
    /// On a link that is not deleted it changes nothing, so a retry is safe.
    Restore,
    /// The link goes back to the options of an earlier version.
    Revert(Box<LinkOptions>, RevertChoices),
    /// Each link goes to the state that was planned for it.
    Undo(HashMap<LinkId, PlannedUndo>),
    /// Unlike a change of `utm`, it refuses a link whose destination would win over a new value.
    SetUtm(Utm),
    /// `from` is folded. Like an undo, it also reaches a deleted link.
    Retag {
        from: String,
        to: Option<String>,
    },
}

/// If the caller names any, the link must be at one of them.
pub type ExpectedVersions<'a> = Option<&'a [u64]>;

impl From<LinkPatch> for Edit {
    fn from(changes: LinkPatch) -> Self {
        Self::Change(Box::new(changes))
    }
}

impl Links {
    pub async fn edit(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        edit: Edit,
        expected: ExpectedVersions<'_>,
    ) -> Result<Link> {
        let link = self
            .find_even_if_deleted(actor.may(Permission::WriteLinks)?, address)
            .await?;
        let edit = self
            .prepare(edit, link.workspace, link.name.domain, Some(&link.options))
            .await?;
        let edited = self.apply(actor, vec![Ok(link)], &edit, expected).await?;
        edited
            .into_iter()
            .next()
            .ok_or_else(|| Error::internal("an edit has no outcome"))?
    }

    /// Gives one outcome for each address, in order. If the database fails half way, so do the
    /// rest.
    pub async fn edit_many(
        &self,
        actor: &Actor,
        addresses: &[LinkAddress],
        edit: Edit,
    ) -> Result<Vec<Result<Link>>> {
        let workspace = actor.may(Permission::WriteLinks)?;
        check_batch_size(addresses.len())?;
        // A domain that is unknown fails its own links, below.
        let home = self
            .domains
            .find(addresses[0].domain.as_deref())
            .unwrap_or(DomainId::DEFAULT);
        let edit = self.prepare(edit, workspace, home, None).await?;
        let mut outcomes = Vec::new();
        for chunk in addresses.chunks(limits::EDITS_PER_COMMIT) {
            let edited = async {
                let mut links = Vec::new();
                for address in chunk {
                    links.push(isolate_refusal(
                        self.find_even_if_deleted(workspace, address).await,
                    )?);
                }
                self.apply(actor, links, &edit, None).await
            };
            match edited.await {
                Ok(edited) => outcomes.extend(edited),
                Err(error) if outcomes.is_empty() => return Err(error),
                Err(error) => {
                    outcomes.resize(addresses.len(), Err(error));
                    break;
                }
            }
        }
        Ok(outcomes)
    }

    /// Applies the edit in one commit. What is slow happens before the lock is taken, on the
    /// links as they are now.
    pub(super) async fn apply(
        &self,
        actor: &Actor,
        links: Vec<Result<Link>>,
        edit: &Edit,
        expected: ExpectedVersions<'_>,
    ) -> Result<Vec<Result<Link>>> {
        let links = self.check_edit(links, edit, expected).await?;
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let links = self
            .store_edit(&mut transaction, actor, links, edit, expected)
            .await?;
        transaction.commit().await?;
        Ok(links)
    }

    /// `links` are as [`Self::check_edit`] gave them.
    pub(super) async fn store_edit(
        &self,
        transaction: &mut Transaction,
        actor: &Actor,
        mut links: Vec<Result<Link>>,
        edit: &Edit,
        expected: ExpectedVersions<'_>,
    ) -> Result<Vec<Result<Link>>> {
        let workspace = actor.may(Permission::Identify)?;
        let mut earlier_links = Vec::new();
        for outcome in &mut links {
            let Ok(seen) = outcome else { continue };
            let stored = transaction
                .link(&seen.name)
                .await?
                // It may have moved to another workspace since it was picked.
                .filter(|link| link.workspace == workspace)
                .ok_or_else(|| Error::LinkNotFound(seen.name.code.to_string()));
            let before = stored.map(|link| Link {
                clicks: seen.clicks,
                bots: seen.bots,
                ..link
            });
            *outcome = match before
                .and_then(|before| Ok((self.edited(&before, edit, expected)?, before)))
            {
                Ok((mut after, before)) => {
                    match claim_names(transaction, &before, &mut after).await? {
                        Ok(()) if after == before => Ok(after),
                        Ok(()) => {
                            let recorded = self
                                .record(transaction, actor, edit, &before, after)
                                .await?;
                            earlier_links.push(before);
                            Ok(recorded)
                        }
                        Err(refusal) => Err(refusal),
                    }
                }
                Err(refusal) => Err(refusal),
            };
        }
        tag_shares::follow_edits(transaction, &earlier_links, self.kernel.now()).await?;
        Ok(links)
    }

    async fn prepare(
        &self,
        mut edit: Edit,
        workspace: WorkspaceId,
        home: DomainId,
        before: Option<&LinkOptions>,
    ) -> Result<Edit> {
        if let Edit::Change(changes) = &mut edit {
            self.hash_link_password(changes).await?;
            self.complete_buttons(workspace, home, before, changes)
                .await?;
        }
        Ok(edit)
    }

    /// Replaces each link that could not take the edit by the reason.
    pub(super) async fn check_edit(
        &self,
        links: Vec<Result<Link>>,
        edit: &Edit,
        expected: ExpectedVersions<'_>,
    ) -> Result<Vec<Result<Link>>> {
        let mut pairs = Vec::new();
        for link in links {
            let pair = async {
                let before = link?;
                let after = self.edited(&before, edit, expected)?.options;
                self.check_names(
                    before.workspace,
                    Some(&before.name),
                    Some(&before.options),
                    &after,
                )
                .await?;
                self.images
                    .check_new(before.workspace, Some(&before.options), &after)
                    .await?;
                Ok((before, after))
            };
            pairs.push(isolate_refusal(pair.await)?);
        }
        let candidates: Vec<_> = pairs
            .iter()
            .flatten()
            .map(|(link, after)| Candidate {
                before: Some(&link.options),
                after,
            })
            .collect();
        let mut refusals = self.abuse.screen(&candidates).await?.into_iter();
        let mut screened = |(link, _)| refusals.next().flatten().map_or(Ok(link), Err);
        let mut links: Vec<_> = pairs
            .into_iter()
            .map(|pair| pair.and_then(&mut screened))
            .collect();
        self.refresh_totals_of(&mut links).await;
        Ok(links)
    }

    async fn refresh_totals_of(&self, outcomes: &mut [Result<Link>]) {
        let mut links: Vec<_> = outcomes.iter().flatten().cloned().collect();
        self.refresh_totals(&mut links).await;
        for (outcome, link) in outcomes.iter_mut().flatten().zip(links) {
            *outcome = link;
        }
    }

    fn edited(&self, before: &Link, edit: &Edit, expected: ExpectedVersions<'_>) -> Result<Link> {
        if !matches!(edit, Edit::Restore | Edit::Undo(_) | Edit::Retag { .. }) {
            refuse_deleted(before)?;
        }
        if expected.is_some_and(|versions| !versions.contains(&before.version)) {
            return Err(Error::VersionMismatch(before.version));
        }
        let mut link = before.clone();
        let policy = self.kernel.policy();
        let context = self.link_context(&policy, link.workspace, link.name.domain);
        match edit {
            Edit::Change(changes) => {
                link.options = link.options.patched(LinkPatch::clone(changes), context)?
            }
            Edit::SetUtm(utm) => {
                for (_, url) in link
                    .options
                    .destinations()
                    .filter(|(field, _)| field != "fallbackUrl")
                {
                    utm.refuse_clash_with(url)
                        .map_err(|refusal| Invalid::new("utm", refusal))?;
                }
                let changes = LinkPatch {
                    utm: Patch::Set(utm.clone().into()),
                    ..LinkPatch::default()
                };
                link.options = link.options.patched(changes, context)?;
            }
            Edit::Delete => link.deleted_at = Some(context.now),
            Edit::Restore => link.deleted_at = None,
            Edit::Revert(options, choices) => {
                check_earlier_options(&link, options, context)?;
                link.options = link
                    .options
                    .reverted_to(LinkOptions::clone(options), *choices)?;
            }
            Edit::Undo(plans) => {
                let planned = plans
                    .get(&link.id)
                    .filter(|planned| planned.version == link.version);
                let plan = &planned.ok_or(Error::VersionMismatch(link.version))?.plan;
                if plan.target.options != link.options {
                    plan.check()?;
                    check_earlier_options(&link, &plan.target.options, context)?;
                    link.options = plan.target.options.clone();
                }
                link.deleted_at = plan
                    .target
                    .is_deleted
                    .then(|| link.deleted_at.unwrap_or(context.now));
            }
            Edit::Retag { from, to } if link.options.folded_tags().contains(from) => {
                let remove_tags = [from.clone()]
                    .into_iter()
                    .chain(to.as_deref().map(fold))
                    .collect();
                let changes = ListEdits {
                    remove_tags,
                    add_tags: to.iter().cloned().collect(),
                    ..ListEdits::default()
                }
                .into();
                link.options = link.options.patched(changes, context)?;
            }
            Edit::Retag { .. } => {}
        }
        Ok(link)
    }
}

/// The operator may have withdrawn a scheme or a domain since the link had these options.
fn check_earlier_options(
    link: &Link,
    earlier: &LinkOptions,
    context: LinkContext<'_>,
) -> Result<(), Invalid> {
    for (field, url) in earlier.destinations() {
        Destination::parse(&field, url.as_str(), context.schemes)?;
    }
    for alias in earlier
        .aliases
        .iter()
        .filter(|alias| !link.options.aliases.contains(alias))
    {
        context
            .domains
            .get(alias.domain)
            .require_open_to(link.workspace, "aliases")?;
    }
    Ok(())
}

/// Checks the external id before it takes the aliases, so that a link that is refused leaves nothing written.
async fn claim_names(
    transaction: &mut Transaction,
    before: &Link,
    after: &mut Link,
) -> Result<Result<()>> {
    if let Some(id) = after.held_external_id()
        && before.held_external_id() != Some(id)
        && !transaction
            .taken_external_ids(after.workspace, &[id])
            .await?
            .is_empty()
    {
        return Ok(Err(Error::ExternalIdTaken(id.into())));
    }
    claim_aliases(transaction, before, after).await
}
