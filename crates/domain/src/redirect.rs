//! The redirect decision: what a visit to a name gets, at a given time.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::forwarding::{CLICK_ID_PARAMETER, forward_query};
use crate::{
    Destination, Guards, Link, LinkId, LinkState, Name, RedirectStatus, Tracking, UserId, WorkspaceId,
};

/// As much of a link as a redirect needs. This is what caches hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    pub name: Name,
    pub link: LinkId,
    pub workspace: WorkspaceId,
    /// `None` for a deleted link or a tombstone.
    pub target: Option<Target>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    pub url: Destination,
    fallback_url: Option<Destination>,
    expires_at: Option<Timestamp>,
    active_from: Option<Timestamp>,
    status: RedirectStatus,
    cache_seconds: u32,
    forward_query: bool,
    tracking: Tracking,
    is_used_up: bool,
    pub author: UserId,
    pub interstitial: bool,
    /// Boxed, so that the many links without any stay small.
    pub guards: Option<Box<Guards>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Decision<'a> {
    /// To the destination. Only this counts as a click.
    Follow(Redirect<'a>),
    /// To the fallback of a link that has expired or is used up.
    Fallback(Redirect<'a>),
    NotYetActive,
    Expired,
    UsedUp,
    Deleted,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Redirect<'a> {
    pub location: Cow<'a, str>,
    pub status: RedirectStatus,
    /// How long browsers and proxies may keep the answer; zero for not at all.
    pub cache_seconds: u32,
}

impl Route {
    /// `query` is the visitor's raw query, without the question mark.
    pub fn decide(&self, query: &str, click_id: Option<&str>, now: Timestamp) -> Decision<'_> {
        let Some(target) = &self.target else { return Decision::Deleted };
        match LinkState::at(now, target.active_from, target.expires_at) {
            LinkState::Scheduled => Decision::NotYetActive,
            LinkState::Active if target.is_used_up => target.fallback(query).unwrap_or(Decision::UsedUp),
            LinkState::Active => Decision::Follow(target.redirect(target.forwarded(query), click_id, now)),
            _ => target.fallback(query).unwrap_or(Decision::Expired),
        }
    }

    pub fn tracking(&self) -> Tracking {
        self.target.as_ref().map_or(Tracking::None, |target| target.tracking)
    }

    pub fn is_guarded(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.guards.is_some())
    }

    pub fn expires_at(&self) -> Option<Timestamp> {
        self.target.as_ref()?.expires_at
    }

    /// Roughly the memory that this route takes.
    pub fn bytes(&self) -> usize {
        let of_target = |target: &Target| {
            let guards = target.guards.as_ref().map_or(0, |guards| size_of::<Guards>() + guards.bytes());
            guards + target.destinations().map(|url| url.as_str().len()).sum::<usize>()
        };
        size_of::<Self>() + self.name.code.as_str().len() + self.target.as_ref().map_or(0, of_target)
    }
}

impl Target {
    /// Never permanent and never cached, as the link can still be extended.
    pub fn fallback(&self, query: &str) -> Option<Decision<'_>> {
        let location = forward_query(self.fallback_url.as_ref()?.as_str(), self.forwarded(query));
        Some(Decision::Fallback(Redirect { location, status: RedirectStatus::default(), cache_seconds: 0 }))
    }

    pub(crate) fn destinations(&self) -> impl Iterator<Item = &Destination> {
        [&self.url].into_iter().chain(&self.fallback_url)
    }

    fn forwarded<'a>(&self, query: &'a str) -> &'a str {
        if self.forward_query { query } else { "" }
    }

    fn redirect(&self, query: &str, click_id: Option<&str>, now: Timestamp) -> Redirect<'_> {
        let Some(click_id) = click_id else {
            let location = forward_query(self.url.as_str(), query);
            return Redirect { location, status: self.status, cache_seconds: self.cache_seconds_at(now) };
        };
        // Added first, so that it wins over one in the visitor's query. It is this visitor's alone,
        // so nobody may cache the answer.
        let with_id = forward_query(self.url.as_str(), &format!("{CLICK_ID_PARAMETER}={click_id}"));
        Redirect {
            location: forward_query(&with_id, query).into_owned().into(),
            status: self.status,
            cache_seconds: 0,
        }
    }

    fn cache_seconds_at(&self, now: Timestamp) -> u32 {
        let Some(expires_at) = self.expires_at else { return self.cache_seconds };
        let left = u32::try_from(expires_at.duration_since(now).as_secs()).unwrap_or(u32::MAX);
        self.cache_seconds.min(left)
    }
}

impl From<Link> for Route {
    fn from(link: Link) -> Self {
        let (is_used_up, options) = (link.remaining_clicks() == Some(0), link.options);
        let target = link.deleted_at.is_none().then(|| Target {
            url: options.url,
            fallback_url: options.fallback_url,
            expires_at: options.expires_at,
            active_from: options.active_from,
            status: options.redirect_status,
            cache_seconds: options.cache_seconds.filter(|_| options.guards.is_empty()).unwrap_or(0),
            forward_query: options.forward_query,
            tracking: options.tracking,
            is_used_up,
            author: link.author,
            interstitial: options.interstitial,
            guards: (!options.guards.is_empty()).then(|| Box::new(options.guards)),
        });
        Self { name: link.name, link: link.id, workspace: link.workspace, target }
    }
}
