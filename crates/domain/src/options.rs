//! What a link's owner can set, and the checks on it. A create and an edit pass the same ones.

use std::borrow::Cow;
use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::alias::parse_alias;
use crate::folding::{compose, fold};
use crate::{
    Code, CodeStyle, Destination, DomainId, Domains, GuardChanges, Guards, Invalid, Name, Refusal,
    Routing, RoutingChanges, Schemes, Tracking, WorkspaceId, limits,
};

/// A link's history holds these as JSON, so the fields' names are stored format, and a new one needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pub routing: Routing,
    /// Further names.
    pub aliases: Vec<Name>,
}

/// What a link's options are checked against.
#[derive(Clone, Copy)]
pub struct LinkContext<'a> {
    pub workspace: WorkspaceId,
    /// The link's own.
    pub domain: DomainId,
    pub domains: &'a Domains,
    pub schemes: &'a Schemes,
    pub now: Timestamp,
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
    pub routing: RoutingChanges,
    pub aliases: Option<Option<Vec<String>>>,
    /// These four apply after `aliases` and `tags`.
    pub add_aliases: Vec<String>,
    pub remove_aliases: Vec<String>,
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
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
            routing: Routing::default(),
            aliases: Vec::new(),
        }
    }

    pub fn changed(
        mut self,
        changes: LinkChanges,
        context: LinkContext<'_>,
    ) -> Result<Self, Invalid> {
        let LinkContext { schemes, now, .. } = context;
        if let Some(url) = changes.url {
            self.url = parse_url(url, schemes)?;
        }
        if let Some(title) = changes.title {
            self.title = parse_title(title.as_deref().unwrap_or_default())?;
        }
        if let Some(tags) = changes.tags {
            self.tags = parse_tags("tags", &tags.unwrap_or_default())?;
        }
        if !changes.add_tags.is_empty() || !changes.remove_tags.is_empty() {
            let removed: Vec<_> = parse_tags("removeTags", &changes.remove_tags)?
                .iter()
                .map(|tag| fold(tag))
                .collect();
            self.tags.retain(|tag| !removed.contains(&fold(tag)));
            let added = parse_tags("addTags", &changes.add_tags)?.into_iter();
            let kept = self.folded_tags();
            self.tags
                .extend(added.filter(|tag| !kept.contains(&fold(tag))));
            Invalid::check_count("tags", self.tags.len(), limits::TAGS_PER_LINK)?;
        }
        if let Some(aliases) = changes.aliases {
            self.aliases = parse_aliases(
                "aliases",
                &aliases.unwrap_or_default(),
                &self.aliases,
                context,
            )?;
        }
        let removed = parse_aliases(
            "removeAliases",
            &changes.remove_aliases,
            &self.aliases,
            context,
        )?;
        if let Some(absent) = removed.iter().find(|alias| !self.aliases.contains(alias)) {
            return Err(Invalid::new(
                "removeAliases",
                Refusal::NotAnAliasOfLink {
                    alias: absent.code.to_string(),
                },
            ));
        }
        let mut added = parse_aliases("addAliases", &changes.add_aliases, &self.aliases, context)?;
        self.aliases.retain(|alias| !removed.contains(alias));
        added.retain(|alias| !self.aliases.contains(alias));
        self.aliases.extend(added);
        Invalid::check_count("aliases", self.aliases.len(), limits::ALIASES_PER_LINK)?;
        if let Some(expires_at) = changes.expires_at {
            let expires_at = expires_at.map(stored_precision);
            // A form that sends every field back must be able to edit a link that has expired.
            if let Some(past) = expires_at.filter(|at| *at <= now && expires_at != self.expires_at)
            {
                return Err(Invalid::new("expiresAt", Refusal::InThePast { time: past }));
            }
            self.expires_at = expires_at;
        }
        if let Some(active_from) = changes.active_from {
            self.active_from = active_from.map(stored_precision);
        }
        if let Some(url) = changes.fallback_url {
            self.fallback_url = url
                .map(|url| Destination::parse("fallbackUrl", &url, schemes))
                .transpose()?;
        }
        if let Some(status) = changes.redirect_status {
            self.redirect_status = status
                .map(RedirectStatus::parse)
                .transpose()?
                .unwrap_or_default();
        }
        if let Some(seconds) = changes.cache_seconds {
            self.cache_seconds = seconds.map(parse_cache_seconds).transpose()?;
        }
        if let Some(forward) = changes.forward_query {
            self.forward_query = forward.unwrap_or(true);
        }
        if let Some(name) = changes.tracking {
            self.tracking = name
                .map(|name| Tracking::parse("tracking", &name))
                .transpose()?
                .unwrap_or_default();
        }
        if let Some(interstitial) = changes.interstitial {
            self.interstitial = interstitial.unwrap_or_default();
        }
        self.guards = self.guards.changed(changes.guards)?;
        self.routing = self.routing.changed(changes.routing, schemes)?;
        if let Some(added) = self.routing.utm.as_ref().map(|utm| utm.query().len() + 1)
            && let Some((field, _)) = self
                .destinations()
                .find(|(_, url)| url.as_str().len() + added > limits::DESTINATION_BYTES)
        {
            return Err(Invalid::new(
                "utm",
                Refusal::UtmMakesUrlTooLong {
                    field: field.into(),
                    limit: limits::DESTINATION_BYTES,
                },
            ));
        }
        if self
            .active_from
            .zip(self.expires_at)
            .is_some_and(|(start, end)| start >= end)
        {
            return Err(Invalid::new("activeFrom", Refusal::StartNotBeforeExpiry));
        }
        Ok(self)
    }

    /// Each destination, with the name of its field.
    pub fn destinations(&self) -> impl Iterator<Item = (Cow<'static, str>, &Destination)> {
        let fallback = self
            .fallback_url
            .iter()
            .map(|url| ("fallbackUrl".into(), url));
        [("url".into(), &self.url)]
            .into_iter()
            .chain(fallback)
            .chain(self.routing.destinations())
    }

    /// Roughly the memory that these take.
    pub fn bytes(&self) -> usize {
        let texts = self.title.iter().chain(&self.tags).map(String::as_str);
        size_of::<Self>()
            + self.guards.bytes()
            + self.routing.bytes()
            + self
                .aliases
                .iter()
                .map(|alias| size_of::<Name>() + alias.code.as_str().len())
                .sum::<usize>()
            + self
                .destinations()
                .map(|(_, url)| url.as_str())
                .chain(texts)
                .map(str::len)
                .sum::<usize>()
    }

    /// What differs in `after`, as `{"field": {"from": …, "to": …}}`. Of a password it tells only that there is one.
    pub fn differences(
        &self,
        after: &Self,
        domains: &Domains,
        home: DomainId,
    ) -> Map<String, Value> {
        let password_changed = self.guards.password != after.guards.password;
        let pairs = self
            .fields(domains, home)
            .into_iter()
            .zip(after.fields(domains, home));
        pairs
            .filter(|((name, from), (_, to))| {
                from != to || (*name == "hasPassword" && password_changed)
            })
            .map(|((name, from), (_, to))| (name.into(), json!({"from": from, "to": to})))
            .collect()
    }

    fn fields(&self, domains: &Domains, home: DomainId) -> Vec<(&'static str, Value)> {
        vec![
            ("url", json!(self.url.as_str())),
            ("title", json!(self.title)),
            ("tags", json!(self.tags)),
            ("expiresAt", json!(self.expires_at)),
            ("activeFrom", json!(self.active_from)),
            (
                "fallbackUrl",
                json!(self.fallback_url.as_ref().map(Destination::as_str)),
            ),
            ("redirectStatus", json!(self.redirect_status.get())),
            ("cacheSeconds", json!(self.cache_seconds)),
            ("forwardQuery", json!(self.forward_query)),
            ("tracking", json!(self.tracking.as_str())),
            ("interstitial", json!(self.interstitial)),
            ("visibility", json!(self.guards.visibility())),
            (
                "allowedUsers",
                json!(self.guards.allowed_users.as_deref().unwrap_or_default()),
            ),
            ("hasPassword", json!(self.guards.password.is_some())),
            ("maxClicks", json!(self.guards.max_clicks)),
            ("confirm", json!(self.guards.confirm)),
            (
                "aliases",
                self.aliases
                    .iter()
                    .map(|alias| domains.alias_label(home, alias))
                    .collect(),
            ),
            ("forwardPath", json!(self.routing.forward_path)),
            ("utm", json!(self.routing.utm)),
            ("rules", json!(self.routing.rules)),
            ("variants", json!(self.routing.variants)),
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
            _ => Err(Invalid::new(
                "redirectStatus",
                Refusal::UnknownRedirectStatus { given: status },
            )),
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
    Destination::parse(
        "url",
        &url.ok_or_else(|| Invalid::new("url", Refusal::Required))?,
        schemes,
    )
}

/// Checks a link's `aliases`. One of the `present` ones is kept as it is, even on a domain that was taken away.
fn parse_aliases(
    field: &str,
    typed: &[String],
    present: &[Name],
    context: LinkContext<'_>,
) -> Result<Vec<Name>, Invalid> {
    Invalid::check_count(field, typed.len(), limits::ALIASES_PER_LINK)?;
    let mut names: Vec<Name> = Vec::new();
    for (index, label) in typed.iter().enumerate() {
        let field = format!("{field}[{index}]");
        let (domain, text) = context
            .domains
            .split_label(context.domain, label)
            .map_err(|refusal| Invalid::new(&field, refusal))?;
        // An import may have brought two spellings of one name.
        let code = Code::parse(text.trim());
        let key = code.as_ref().map(|code| code.key(domain));
        let spellings = present.iter().filter(|name| Some(name.key()) == key);
        let name = match spellings.min_by_key(|name| Some(&name.code) != code.as_ref()) {
            Some(name) => name.clone(),
            None if text.trim().is_empty() => return Err(Invalid::new(field, Refusal::Empty)),
            None => {
                context
                    .domains
                    .get(domain)
                    .require_open_to(context.workspace, &field)?;
                let code = parse_alias(&text, domain)
                    .map_err(|invalid| Invalid::new(field, invalid.refusal))?;
                Name::new(domain, code, CodeStyle::Custom)
            }
        };
        let is_repeated = |earlier: &Name| {
            *earlier == name || (earlier.key() == name.key() && !present.contains(&name))
        };
        if !names.iter().any(is_repeated) {
            names.push(name);
        }
    }
    Ok(names)
}

fn parse_title(title: &str) -> Result<Option<String>, Invalid> {
    let title = title.trim();
    Invalid::check_text("title", title, limits::TITLE_CHARS, &['\n', '\r', '\t'])?;
    Ok((!title.is_empty()).then(|| title.to_owned()))
}

fn parse_tags(field: &str, typed: &[String]) -> Result<Vec<String>, Invalid> {
    Invalid::check_count(field, typed.len(), limits::TAGS_PER_LINK)?;
    let mut seen = HashSet::new();
    let mut tags = Vec::new();
    for (index, tag) in typed.iter().enumerate() {
        let (field, tag) = (format!("{field}[{index}]"), compose(tag.trim()));
        Invalid::check_text(&field, &tag, limits::TAG_CHARS, &[])?;
        let folded = fold(&tag);
        if folded.is_empty() {
            return Err(Invalid::new(field, Refusal::Empty));
        }
        if seen.insert(folded) {
            tags.push(tag.into_owned());
        }
    }
    Ok(tags)
}

fn parse_cache_seconds(seconds: i64) -> Result<u32, Invalid> {
    u32::try_from(seconds)
        .ok()
        .filter(|seconds| *seconds <= limits::CACHE_SECONDS)
        .ok_or_else(|| {
            Invalid::new(
                "cacheSeconds",
                Refusal::OutOfRange {
                    minimum: 0,
                    maximum: limits::CACHE_SECONDS.into(),
                    given: seconds,
                },
            )
        })
}

/// Times are stored in microseconds, and an answer must show what was stored.
pub fn stored_precision(time: Timestamp) -> Timestamp {
    Timestamp::from_microsecond(time.as_microsecond()).unwrap_or(time)
}
