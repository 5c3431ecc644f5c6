//! A workspace's tags.

use std::collections::BTreeSet;

use hoplet_domain::{Invalid, LinkId, Refusal, WorkspaceId, fold, limits};
use hoplet_store::{BulkAction, Lock, Share, Tag};

use super::listing::parse_tag;
use super::room::Links;
use crate::kernel::{Actor, Error, PageRequest, Paged, Permission, Result, parse_limit};

impl Links {
    /// The tags come in alphabetical order.
    pub async fn tags(&self, actor: &Actor, page: &PageRequest) -> Result<Paged<Tag>> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let limit = parse_limit(page.limit, limits::PAGE_LINKS, limits::PAGE_LINKS)?;
        let after = page.cursor.as_deref().unwrap_or_default();
        Invalid::check_text("cursor", after, limits::FOLDED_CODE_BYTES, &[])?;
        let mut entries = self.kernel.store.tags(workspace, after, limit + 1).await?;
        let next_cursor = (entries.len() > limit).then(|| entries[limit - 1].folded.clone());
        entries.truncate(limit);
        Ok(Paged {
            entries,
            next_cursor,
        })
    }

    /// This is for a menu, so it returns only the first of very many.
    pub async fn tag_names(&self, actor: &Actor) -> Result<Vec<String>> {
        Ok(self
            .kernel
            .store
            .tag_names(actor.may(Permission::ReadLinks)?, limits::LISTED_TAGS)
            .await?)
    }

    /// Renames the tag, which merges it if `to` exists, or takes it off. Returns how many links had
    /// it. After an interruption, the same request does the rest.
    pub async fn replace_tag(&self, actor: &Actor, tag: &str, to: Option<&str>) -> Result<usize> {
        let (action, ids) = self.prepare_tag_replacement(actor, tag, to).await?;
        let edit = self.edit_for(&action, &[]).await?;
        for ids in ids.chunks(limits::EDITS_PER_COMMIT) {
            for outcome in self
                .apply(
                    actor,
                    self.links_by_id(actor.may(Permission::WriteLinks)?, ids)
                        .await?,
                    &edit,
                    None,
                )
                .await?
            {
                match outcome {
                    Ok(_) | Err(Error::LinkNotFound(_)) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(ids.len())
    }

    /// Returns the name as a link would have it. Nothing is stored, as a tag exists only on its links.
    pub fn check_tag_name<'a>(&self, actor: &Actor, typed: &'a str) -> Result<&'a str> {
        actor.may(Permission::WriteLinks)?;
        let name = typed.trim();
        Invalid::check_text("name", name, limits::TAG_CHARS, &[])?;
        if fold(name).is_empty() {
            return Err(Invalid::new("name", Refusal::Empty).into());
        }
        Ok(name)
    }

    /// Checks the request, moves the tag's shares, and returns what is left to do.
    pub(super) async fn prepare_tag_replacement(
        &self,
        actor: &Actor,
        tag: &str,
        to: Option<&str>,
    ) -> Result<(BulkAction, Vec<LinkId>)> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let from = parse_tag(tag)?;
        let to = to
            .map(|name| self.check_tag_name(actor, name))
            .transpose()?;
        self.refuse_beside_bulk_edit(workspace).await?;
        let ids = self
            .links_with_any_tag(workspace, std::slice::from_ref(&from))
            .await?;
        if ids.is_empty() {
            return Err(Error::NotFound(Refusal::TagNotFound));
        }
        self.retag_shares(workspace, &from, to).await?;
        Ok((
            BulkAction::ReplaceTag {
                from: tag.trim().into(),
                to: to.map(String::from),
            },
            ids,
        ))
    }

    pub(crate) async fn links_with_any_tag(
        &self,
        workspace: WorkspaceId,
        tags: &[String],
    ) -> Result<Vec<LinkId>> {
        if tags.len() > limits::VALUES_PER_FILTER {
            return Err(Invalid::new(
                "tag",
                Refusal::TooManyFilterValues {
                    limit: limits::VALUES_PER_FILTER,
                },
            )
            .into());
        }
        let most = limits::LINKS_PER_TAG_REPORT;
        let mut links = BTreeSet::new();
        for tag in tags
            .iter()
            .map(|tag| parse_tag(tag))
            .collect::<Result<BTreeSet<_>, _>>()?
        {
            links.extend(
                self.kernel
                    .store
                    .tagged_links(workspace, &tag, most + 1)
                    .await?,
            );
            if links.len() > most {
                return Err(Invalid::new("tag", Refusal::TagOnTooManyLinks { limit: most }).into());
            }
        }
        Ok(Vec::from_iter(links))
    }

    /// A share follows its tag to a new name. It ends if the tag is removed or merged, as it would
    /// otherwise come to show links that nobody shared.
    async fn retag_shares(
        &self,
        workspace: WorkspaceId,
        from: &str,
        to: Option<&str>,
    ) -> Result<()> {
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let is_merge = match to.map(fold).filter(|to| to != from) {
            Some(to) => !self
                .kernel
                .store
                .tagged_links(workspace, &to, 1)
                .await?
                .is_empty(),
            None => false,
        };
        let is_of_tag = |share: &Share| share.folded_tag().is_some_and(|tag| tag == from);
        for share in self
            .kernel
            .store
            .shares(workspace)
            .await?
            .into_iter()
            .filter(is_of_tag)
        {
            transaction.delete_share(&share).await?;
            if let Some(to) = to.filter(|_| !is_merge) {
                transaction
                    .insert_share(&Share {
                        tag: Some(to.into()),
                        ..share
                    })
                    .await?;
            }
        }
        transaction.commit().await
    }
}
