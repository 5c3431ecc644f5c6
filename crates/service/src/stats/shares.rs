//! Statistics for people without an account.

use hoplet_analytics::{Dimension, RangeRequest};
use hoplet_domain::{CodeStyle, Email, Invalid, Link, Refusal, ShareId, WorkspaceId, fold, limits};
use hoplet_store::{Holder, Share};
use serde_json::json;

use crate::access::{Credential, Permission};
use crate::accounts::{Token, new_id};
use crate::listing::parse_tag;
use crate::{Actor, Error, LinkAddress, Overview, Result, Selection, Service};

const UNKNOWN: Error = Error::Spent(Refusal::ShareSpent);

pub struct ListedShare {
    pub share: Share,
    pub maker: Option<Email>,
    /// What it shows, or `None` while it does not work.
    pub selection: Option<Selection>,
}

impl Service {
    /// The selection's filters are not part of it.
    pub async fn share_stats(
        &self,
        actor: &Actor,
        selection: &Selection,
        name: &str,
    ) -> Result<Share> {
        let workspace = actor.may(Permission::ShareStats)?;
        let Selection {
            code, domain, tag, ..
        } = selection.clone();
        tag.as_deref().map(parse_tag).transpose()?;
        let (link, domain) = match code {
            Some(code) => (
                Some(
                    self.find_link(workspace, &LinkAddress { domain, code })
                        .await?
                        .id,
                ),
                None,
            ),
            None => (
                None,
                domain
                    .map(|domain| self.find_domain(Some(&domain)))
                    .transpose()?,
            ),
        };
        let share = Share {
            id: ShareId(new_id()),
            token: Token::new("").text,
            name: Invalid::check_name("name", name)?,
            workspace,
            link,
            domain,
            tag: tag.filter(|_| link.is_none()),
            created_by: actor.user,
            created_at: self.now(),
            suspended_at: None,
        };
        let mut writer = self.store.write().await?;
        if let Some(tag) = share.folded_tag()
            && !writer.is_tag_in_use(workspace, &tag, &[]).await?
        {
            return Err(Error::NotFound(Refusal::TagNotFound));
        }
        if self.store.shares(workspace).await?.len() >= limits::ENTRIES_PER_WORKSPACE {
            return Err(Error::LimitReached(Refusal::ShareLimit {
                limit: limits::ENTRIES_PER_WORKSPACE,
            }));
        }
        writer.insert_share(&share).await?;
        writer.audit(actor.did("share.create", &share.name, json!({}), self.now()));
        self.memory.commit(writer).await.map(|()| share)
    }

    pub async fn shares(&self, actor: &Actor) -> Result<Vec<ListedShare>> {
        let mut listed = Vec::new();
        for share in self
            .store
            .shares(actor.may(Permission::ShareStats)?)
            .await?
        {
            let (maker, selection) = (
                self.user(share.created_by).await?.email,
                self.shown_by(&share).await?,
            );
            listed.push(ListedShare {
                share,
                maker,
                selection: selection.map(|(_, selection)| selection),
            });
        }
        Ok(listed)
    }

    pub async fn revoke_share(&self, actor: &Actor, id: ShareId) -> Result<()> {
        let shares = self
            .store
            .shares(actor.may(Permission::ShareStats)?)
            .await?;
        let share = shares
            .into_iter()
            .find(|share| share.id == id)
            .ok_or(Error::NotFound(Refusal::ShareNotFound))?;
        let mut writer = self.store.write().await?;
        writer.delete_share(&share).await?;
        writer.audit(actor.did("share.revoke", share.name, json!({}), self.now()));
        self.memory.commit(writer).await
    }

    pub async fn share(&self, token: &str) -> Result<Share> {
        Invalid::check_text("token", token, limits::NAME_CHARS, &[]).map_err(|_| UNKNOWN)?;
        self.store.share(token).await?.ok_or(UNKNOWN)
    }

    /// It tells no destination, title or further name, and no code of a link that is not meant for everyone.
    pub async fn shared_overview(
        &self,
        share: &Share,
        mut filters: Vec<(Dimension, String)>,
        range: &RangeRequest,
        most: usize,
    ) -> Result<Overview> {
        let (maker, selection) = self.shown_by(share).await?.ok_or(UNKNOWN)?;
        filters.retain(|(dimension, _)| *dimension != Dimension::Alias);
        let mut overview = self
            .overview(
                &maker,
                &Selection {
                    filters,
                    ..selection
                },
                range,
                most,
            )
            .await?;
        overview.report.stats.breakdowns.remove(&Dimension::Alias);
        let is_open = |link: Link| {
            link.style != CodeStyle::Secret
                && link.options.guards.is_empty()
                && link.deleted_at.is_none()
        };
        overview
            .report
            .top_links
            .iter_mut()
            .for_each(|top| top.retain_mut(|top| top.link.take().is_some_and(is_open)));
        Ok(overview)
    }

    /// A share follows its tag to a new name. It ends if the tag is removed or merged, as it would
    /// otherwise come to show links that nobody shared.
    pub(crate) async fn retag_shares(
        &self,
        workspace: WorkspaceId,
        from: &str,
        to: Option<&str>,
    ) -> Result<()> {
        let mut writer = self.store.write().await?;
        let is_merge = match to.map(fold).filter(|to| to != from) {
            Some(to) => !self.store.tagged_links(workspace, &to, 1).await?.is_empty(),
            None => false,
        };
        let is_of_tag = |share: &Share| share.folded_tag().is_some_and(|tag| tag == from);
        for share in self
            .store
            .shares(workspace)
            .await?
            .into_iter()
            .filter(is_of_tag)
        {
            writer.delete_share(&share).await?;
            if let Some(to) = to.filter(|_| !is_merge) {
                writer
                    .insert_share(&Share {
                        tag: Some(to.into()),
                        ..share
                    })
                    .await?;
            }
        }
        self.memory.commit(writer).await
    }

    /// With its maker, as a share holds only while they could still make it.
    async fn shown_by(&self, share: &Share) -> Result<Option<(Actor, Selection)>> {
        if share.suspended_at.is_some() {
            return Ok(None);
        }
        let maker = self
            .actor(
                &self.user(share.created_by).await?,
                share.workspace,
                Credential::Command,
            )
            .await;
        let maker = match maker.and_then(|maker| maker.may(Permission::ShareStats).map(|_| maker)) {
            Err(Error::Forbidden(_)) => return Ok(None),
            outcome => outcome?,
        };
        let link = self
            .store
            .holders_by_id(share.link.into_iter())
            .await?
            .into_values()
            .next();
        let name = link
            .and_then(Holder::into_link)
            .filter(|link| link.deleted_at.is_none())
            .map(|link| link.name);
        let domain = name.as_ref().map(|name| name.domain).or(share.domain);
        let selection = Selection {
            code: name.map(|name| name.code.to_string()),
            domain: domain.map(|domain| self.policy().domains.get(domain).url.host().into()),
            tag: share.tag.clone(),
            filters: Vec::new(),
        };
        Ok((selection.code.is_some() == share.link.is_some()).then_some((maker, selection)))
    }
}
