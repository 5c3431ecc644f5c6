//! What the operator and the administrators have ruled, as one value that a node swaps whole.
//!
//! Links are held against it when they are read, and not only when they are made. So a new entry
//! reaches every link at once, and taking it back undoes all that it did.

use std::net::IpAddr;
use std::sync::Arc;

use foldhash::HashSet;
use jiff::Timestamp;
use url::Url;

use crate::{
    Destination, Domain, Domains, Link, LinkId, LinkState, Networks, Refusal, Route, UrlList,
    UserId, named_enum,
};

#[derive(Clone)]
pub struct Policy {
    /// Differs between any two policies of one process, and is never zero.
    pub generation: u64,
    pub domains: Arc<Domains>,
    pub blocks: Arc<Blocks>,
    /// If it is not empty, every destination on the web must be on it.
    pub allowed: Arc<UrlList>,
    pub threats: Vec<Arc<UrlList>>,
}

/// The operator's deny lists together with the administrators' blocks.
#[derive(Clone, Default)]
pub struct Blocks {
    pub links: HashSet<LinkId>,
    pub users: HashSet<UserId>,
    pub destinations: UrlList,
    pub networks: Networks,
    /// Those whose links show an interstitial.
    pub untrusted_users: HashSet<UserId>,
}

named_enum! {
    /// Why a link is blocked.
    pub enum Ban {
        Link = "link",
        User = "user",
        DeniedDomain = "denied_domain",
        UnlistedDomain = "unlisted_domain",
        Threat = "threat",
    }
}

impl Link {
    pub fn state(&self, policy: &Policy, now: Timestamp) -> LinkState {
        match LinkState::at(now, self.options.active_from, self.options.expires_at) {
            _ if self.deleted_at.is_some() => LinkState::Deleted,
            _ if policy.ban_on_link(self).is_some() => LinkState::Blocked,
            LinkState::Active if self.remaining_clicks() == Some(0) => LinkState::UsedUp,
            state => state,
        }
    }
}

impl Policy {
    /// As it would be once these domains are added, or changed.
    pub fn with_domains(&self, more: impl IntoIterator<Item = Domain>) -> Self {
        let others = self
            .domains
            .all()
            .into_iter()
            .skip(1)
            .cloned()
            .chain(more)
            .collect();
        Self {
            domains: Domains::new(self.domains.default_domain().clone(), others).into(),
            ..self.clone()
        }
    }

    /// Why a link may not be given this destination, if it may not.
    pub fn objection_to(&self, destination: &Destination) -> Option<Refusal> {
        let url = Url::parse(destination.as_str()).ok()?;
        if url.is_special() && (!url.username().is_empty() || url.password().is_some()) {
            return Some(Refusal::UserBeforeHost);
        }
        // Following the chain instead would only hold until another link in it is edited.
        if url.is_special() && self.domains.may_redirect(&url) {
            return Some(Refusal::OwnShortUrl);
        }
        Some(match self.ban_on_url(&url)? {
            Ban::Threat => Refusal::OnThreatList,
            Ban::UnlistedDomain => Refusal::DomainNotAllowed,
            _ => Refusal::DomainBlocked,
        })
    }

    pub fn ban_on_link(&self, link: &Link) -> Option<Ban> {
        self.ban(
            link.id,
            link.author,
            link.options.destinations().map(|(_, url)| url),
        )
    }

    pub fn ban_on_route(&self, route: &Route) -> Option<Ban> {
        let target = route.target.as_ref()?;
        self.ban(route.link, target.author, target.destinations())
    }

    pub fn wants_interstitial(&self, route: &Route) -> bool {
        route.target.as_ref().is_some_and(|target| {
            target.interstitial
                || self.domains.get(route.name.domain).interstitial
                || self.blocks.untrusted_users.contains(&target.author)
        })
    }

    pub fn denies(&self, address: IpAddr) -> bool {
        self.blocks.networks.contains(address)
    }

    fn ban<'a>(
        &self,
        link: LinkId,
        author: UserId,
        urls: impl Iterator<Item = &'a Destination>,
    ) -> Option<Ban> {
        if self.blocks.links.contains(&link) {
            Some(Ban::Link)
        } else if self.blocks.users.contains(&author) {
            Some(Ban::User)
        } else if self.allowed.is_empty()
            && self.blocks.destinations.is_empty()
            && self.threats.is_empty()
        {
            None
        } else {
            urls.filter_map(|url| Url::parse(url.as_str()).ok())
                .find_map(|url| self.ban_on_url(&url))
        }
    }

    fn ban_on_url(&self, url: &Url) -> Option<Ban> {
        if self.blocks.destinations.contains(url) {
            Some(Ban::DeniedDomain)
        } else if self.threats.iter().any(|list| list.contains(url)) {
            Some(Ban::Threat)
        } else {
            (url.is_special() && !self.allowed.is_empty() && !self.allowed.contains(url))
                .then_some(Ban::UnlistedDomain)
        }
    }
}
