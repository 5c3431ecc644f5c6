//! What a link's owner can set, and the checks on it. A create and an edit pass the same ones.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::folding::{compose, fold};
use crate::{Destination, GuardChanges, Guards, Invalid, Schemes, Tracking, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkOptions {
    pub url: Destination,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub expires_at: Option<Timestamp>,
    pub active_from: Option<Timestamp>,
    pub fallback_url: Option<Destination>,
    pub redirect_status: RedirectStatus,
    pub cache_seconds: Option<u32>,
    pub forward_query: bool,
    pub tracking: Tracking,
    /// A page shows the destination first.
    pub interstitial: bool,
    pub guards: Guards,
}

/// Unchecked new values. The outer `None` keeps a value; the inner one resets it.
#[derive(Clone, Debug, Default)]
pub struct LinkChanges {
    pub url: Option<Option<String>>,
    pub title: Option<Option<String>>,
    pub tags: Option<Option<Vec<String>>>,
    pub expires_at: Option<Option<Timestamp>>,
    pub active_from: Option<Option<Timestamp>>,
    pub fallback_url: Option<Option<String>>,
    pub redirect_status: Option<Option<i64>>,
    pub cache_seconds: Option<Option<i64>>,
    pub forward_query: Option<Option<bool>>,
    pub tracking: Option<Option<String>>,
    pub interstitial: Option<Option<bool>>,
    pub guards: GuardChanges,
}

impl LinkOptions {
    /// The options of a link that has nothing but a destination.
    pub fn new(url: Destination) -> Self {
        Self {
            url,
            title: None,
            tags: Vec::new(),
            expires_at: None,
            active_from: None,
            fallback_url: None,
            redirect_status: RedirectStatus::default(),
            cache_seconds: None,
            forward_query: true,
            tracking: Tracking::default(),
            interstitial: false,
            guards: Guards::default(),
        }
    }

    pub fn changed(
        mut self,
        changes: LinkChanges,
        schemes: &Schemes,
        now: Timestamp,
    ) -> Result<Self, Invalid> {
        if let Some(url) = changes.url {
            self.url = parse_url(url, schemes)?;
        }
        if let Some(title) = changes.title {
            self.title = parse_title(title.as_deref().unwrap_or_default())?;
        }
        if let Some(tags) = changes.tags {
            self.tags = parse_tags(&tags.unwrap_or_default())?;
        }
        if let Some(expires_at) = changes.expires_at {
            let expires_at = expires_at.map(stored_precision);
            // A form that sends every field back must be able to edit a link that has expired.
            if let Some(past) = expires_at.filter(|at| *at <= now && expires_at != self.expires_at) {
                return Err(Invalid::new("expiresAt", format!("{past} is in the past")));
            }
            self.expires_at = expires_at;
        }
        if let Some(active_from) = changes.active_from {
            self.active_from = active_from.map(stored_precision);
        }
        if let Some(url) = changes.fallback_url {
            self.fallback_url =
                url.map(|url| Destination::parse("fallbackUrl", &url, schemes)).transpose()?;
        }
        if let Some(status) = changes.redirect_status {
            self.redirect_status = status.map(RedirectStatus::parse).transpose()?.unwrap_or_default();
        }
        if let Some(seconds) = changes.cache_seconds {
            self.cache_seconds = seconds.map(parse_cache_seconds).transpose()?;
        }
        if let Some(forward) = changes.forward_query {
            self.forward_query = forward.unwrap_or(true);
        }
        if let Some(name) = changes.tracking {
            self.tracking =
                name.map(|name| Tracking::parse("tracking", &name)).transpose()?.unwrap_or_default();
        }
        if let Some(interstitial) = changes.interstitial {
            self.interstitial = interstitial.unwrap_or_default();
        }
        self.guards = self.guards.changed(changes.guards)?;
        if self.active_from.zip(self.expires_at).is_some_and(|(start, end)| start >= end) {
            return Err(Invalid::new("activeFrom", "must be before expiresAt, or the link would never work"));
        }
        Ok(self)
    }

    /// Each destination, with the name of its field.
    pub fn destinations(&self) -> impl Iterator<Item = (&'static str, &Destination)> {
        [("url", &self.url)].into_iter().chain(self.fallback_url.iter().map(|url| ("fallbackUrl", url)))
    }

    /// Roughly the memory that these take.
    pub fn bytes(&self) -> usize {
        let texts = self.title.iter().chain(&self.tags).map(String::as_str);
        size_of::<Self>()
            + self.guards.bytes()
            + self.destinations().map(|(_, url)| url.as_str()).chain(texts).map(str::len).sum::<usize>()
    }

    /// What differs in `after`, as `{"field": {"from": …, "to": …}}`. Of a password it tells only that there is one.
    pub fn differences(&self, after: &Self) -> Map<String, Value> {
        let password_changed = self.guards.password != after.guards.password;
        let pairs = self.fields().into_iter().zip(after.fields());
        pairs
            .filter(|((name, from), (_, to))| from != to || (*name == "hasPassword" && password_changed))
            .map(|((name, from), (_, to))| (name.into(), json!({"from": from, "to": to})))
            .collect()
    }

    fn fields(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("url", json!(self.url.as_str())),
            ("title", json!(self.title)),
            ("tags", json!(self.tags)),
            ("expiresAt", json!(self.expires_at)),
            ("activeFrom", json!(self.active_from)),
            ("fallbackUrl", json!(self.fallback_url.as_ref().map(Destination::as_str))),
            ("redirectStatus", json!(self.redirect_status.get())),
            ("cacheSeconds", json!(self.cache_seconds)),
            ("forwardQuery", json!(self.forward_query)),
            ("tracking", json!(self.tracking.as_str())),
            ("interstitial", json!(self.interstitial)),
            ("visibility", json!(self.guards.visibility())),
            ("allowedUsers", json!(self.guards.allowed_users.as_deref().unwrap_or_default())),
            ("hasPassword", json!(self.guards.password.is_some())),
            ("maxClicks", json!(self.guards.max_clicks)),
            ("confirm", json!(self.guards.confirm)),
        ]
    }

    pub fn folded_tags(&self) -> Vec<String> {
        let mut tags: Vec<String> = self.tags.iter().map(|tag| fold(tag)).collect();
        tags.sort_unstable();
        tags
    }
}

/// 301, 302, 307 or 308.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RedirectStatus(u16);

impl RedirectStatus {
    pub fn parse(status: i64) -> Result<Self, Invalid> {
        match status {
            301 | 302 | 307 | 308 => Ok(Self(status as u16)),
            _ => Err(Invalid::new("redirectStatus", format!("must be 301, 302, 307 or 308, not {status}"))),
        }
    }

    pub fn get(self) -> u16 {
        self.0
    }
}

impl Default for RedirectStatus {
    fn default() -> Self {
        Self(302)
    }
}

pub(crate) fn parse_url(url: Option<String>, schemes: &Schemes) -> Result<Destination, Invalid> {
    Destination::parse("url", &url.ok_or_else(|| Invalid::new("url", "is required"))?, schemes)
}

fn parse_title(title: &str) -> Result<Option<String>, Invalid> {
    let title = title.trim();
    Invalid::check_text("title", title, limits::TITLE_CHARS, &['\n', '\r', '\t'])?;
    Ok((!title.is_empty()).then(|| title.to_owned()))
}

fn parse_tags(typed: &[String]) -> Result<Vec<String>, Invalid> {
    Invalid::check_count("tags", typed.len(), limits::TAGS_PER_LINK)?;
    let mut seen = HashSet::new();
    let mut tags = Vec::new();
    for (index, tag) in typed.iter().enumerate() {
        let (field, tag) = (format!("tags[{index}]"), compose(tag.trim()));
        Invalid::check_text(&field, &tag, limits::TAG_CHARS, &[])?;
        let folded = fold(&tag);
        if folded.is_empty() {
            return Err(Invalid::new(field, "is empty"));
        }
        if seen.insert(folded) {
            tags.push(tag.into_owned());
        }
    }
    Ok(tags)
}

fn parse_cache_seconds(seconds: i64) -> Result<u32, Invalid> {
    u32::try_from(seconds).ok().filter(|seconds| *seconds <= limits::CACHE_SECONDS).ok_or_else(|| {
        Invalid::new("cacheSeconds", format!("must be from 0 to {}, not {seconds}", limits::CACHE_SECONDS))
    })
}

/// Times are stored in microseconds, and an answer must show what was stored.
fn stored_precision(time: Timestamp) -> Timestamp {
    Timestamp::from_microsecond(time.as_microsecond()).unwrap_or(time)
}
