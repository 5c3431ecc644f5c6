//! Statistics for people without an account.

use hoplet_analytics::{Dimension, RangeRequest};
use hoplet_domain::{CodeStyle, Invalid, Link, ShareId, limits};
use hoplet_store::Share;
use serde_json::json;

use crate::access::Permission;
use crate::accounts::{Token, new_id};
use crate::listing::parse_tag;
use crate::{Actor, Error, LinkAddress, Overview, Result, Selection, Service};

const UNKNOWN: Error = Error::Spent("link to these statistics");

impl Service {
    /// The selection's filters are not part of it.
    pub async fn share_stats(&self, actor: &Actor, selection: &Selection, name: &str) -> Result<Share> {
        let workspace = actor.may(Permission::ShareStats)?;
        let Selection { code, domain, tag, .. } = selection.clone();
        tag.as_deref().map(parse_tag).transpose()?;
        let (link, domain) = match code {
            Some(code) => (Some(self.find_link(workspace, &LinkAddress { domain, code }).await?.id), None),
            None => (None, domain.map(|domain| self.find_domain(Some(&domain))).transpose()?),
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
        };
        let mut writer = self.store.write().await?;
        if self.store.shares(workspace).await?.len() >= limits::ENTRIES_PER_WORKSPACE {
            return Err(Error::LimitReached("shared statistics", limits::ENTRIES_PER_WORKSPACE));
        }
        writer.insert_share(&share).await?;
        writer.audit(actor.did("share.create", &share.name, json!({}), self.now()));
        self.memory.commit(writer).await.map(|()| share)
    }

    /// Each with what it shows, unless that was a link which has been swept.
    pub async fn shares(&self, actor: &Actor) -> Result<Vec<(Share, Option<Selection>)>> {
        let shares = self.store.shares(actor.may(Permission::ShareStats)?).await?;
        self.with_selections(shares).await
    }

    pub async fn revoke_share(&self, actor: &Actor, id: ShareId) -> Result<()> {
        let shares = self.store.shares(actor.may(Permission::ShareStats)?).await?;
        let share = shares.into_iter().find(|share| share.id == id).ok_or(Error::NotFound("share"))?;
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
        let selection = self.with_selections(vec![share.clone()]).await?.pop().and_then(|(_, shown)| shown);
        filters.retain(|(dimension, _)| *dimension != Dimension::Alias);
        let selection = Selection { filters, ..selection.ok_or(UNKNOWN)? };
        let mut overview = match self.overview(&Actor::reading(share), &selection, range, most).await {
            Err(Error::LinkDeleted(_) | Error::LinkNotFound(_)) => return Err(UNKNOWN),
            outcome => outcome?,
        };
        overview.report.stats.breakdowns.remove(&Dimension::Alias);
        let is_open = |link: Link| link.style != CodeStyle::Secret && link.options.guards.is_empty();
        overview
            .report
            .top_links
            .iter_mut()
            .for_each(|top| top.retain_mut(|top| top.link.take().is_some_and(is_open)));
        Ok(overview)
    }

    async fn with_selections(&self, shares: Vec<Share>) -> Result<Vec<(Share, Option<Selection>)>> {
        let holders = self.store.holders_by_id(shares.iter().filter_map(|share| share.link)).await?;
        let policy = self.policy();
        let host = |domain| policy.domains.get(domain).url.host().to_owned();
        let selection = |share: &Share| {
            let name = match share.link {
                Some(link) => Some(&holders.get(&link)?.link.as_ref()?.name),
                None => None,
            };
            Some(Selection {
                code: name.map(|name| name.code.to_string()),
                domain: name.map(|name| name.domain).or(share.domain).map(host),
                tag: share.tag.clone(),
                filters: Vec::new(),
            })
        };
        Ok(shares.into_iter().map(|share| (share.clone(), selection(&share))).collect())
    }
}
