//! The fields that a link's owner can set. A create and an edit both apply a [`LinkPatch`] to them.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::guards::parse_max_clicks;
use crate::option_checks::{
    edit_aliases, edit_tags, parse_aliases, parse_cache_seconds, parse_expiry, parse_tags,
    parse_title,
};
use crate::routing::{check_rules, check_variants};
use crate::{
    Destination, DomainId, Domains, Guards, Invalid, LinkContext, Name, NewPassword, Patch,
    RedirectStatus, Refusal, Routing, Rule, Tracking, UtmPatch, Variant, fold, limits,
    stored_precision,
};

/// A link's history holds these as JSON, so the fields' names are stored format, and a new one
/// needs a default.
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
    pub aliases: Vec<Name>,
}

/// The unchecked new values of a create or an edit.
///
/// The API, the dashboard, the command line and the importer each name every field, so that the
/// compiler asks them all for a new one.
#[derive(Clone, Debug, Default)]
pub struct LinkPatch {
    pub url: Patch<String>,
    pub title: Patch<String>,
    pub tags: Patch<Vec<String>>,
    pub aliases: Patch<Vec<String>>,
    pub expires_at: Patch<Timestamp>,
    pub active_from: Patch<Timestamp>,
    pub fallback_url: Patch<String>,
    pub redirect_status: Patch<i64>,
    pub cache_seconds: Patch<i64>,
    pub forward_query: Patch<bool>,
    pub tracking: Patch<String>,
    pub interstitial: Patch<bool>,
    pub visibility: Patch<String>,
    pub allowed_users: Patch<Vec<String>>,
    pub password: Patch<NewPassword>,
    pub max_clicks: Patch<i64>,
    pub confirm: Patch<bool>,
    pub rules: Patch<Vec<Rule>>,
    pub variants: Patch<Vec<Variant>>,
    pub utm: Patch<UtmPatch>,
    pub forward_path: Patch<bool>,
    pub list_edits: ListEdits,
}

/// These are applied after `tags` and `aliases`.
#[derive(Clone, Debug, Default)]
pub struct ListEdits {
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
    pub add_aliases: Vec<String>,
    pub remove_aliases: Vec<String>,
}

impl LinkPatch {
    pub fn with_url(url: impl Into<String>) -> Self {
        Self {
            url: Patch::Set(url.into()),
            ..Self::default()
        }
    }

    /// This is for a new link. A mail scanner that passes for a browser would spend its only click.
    pub fn confirm_a_single_click(&mut self) {
        if self.max_clicks == Patch::Set(1) && !matches!(self.confirm, Patch::Set(_)) {
            self.confirm = Patch::Set(true);
        }
    }
}

impl From<ListEdits> for LinkPatch {
    fn from(list_edits: ListEdits) -> Self {
        Self {
            list_edits,
            ..Self::default()
        }
    }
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

    pub fn patched(mut self, patch: LinkPatch, context: LinkContext<'_>) -> Result<Self, Invalid> {
        let LinkPatch {
            url,
            title,
            tags,
            aliases,
            expires_at,
            active_from,
            fallback_url,
            redirect_status,
            cache_seconds,
            forward_query,
            tracking,
            interstitial,
            visibility,
            allowed_users,
            password,
            max_clicks,
            confirm,
            rules,
            variants,
            utm,
            forward_path,
            list_edits,
        } = patch;
        let schemes = context.schemes;

        match url {
            Patch::Keep => {}
            Patch::Clear => return Err(Invalid::new("url", Refusal::Required)),
            Patch::Set(url) => self.url = Destination::parse("url", &url, schemes)?,
        }
        title.apply(&mut self.title, |title| parse_title(&title))?;
        tags.apply(&mut self.tags, |tags| parse_tags("tags", &tags))?;
        edit_tags(
            &mut self.tags,
            &list_edits.add_tags,
            &list_edits.remove_tags,
        )?;
        let earlier_aliases = self.aliases.clone();
        aliases.apply(&mut self.aliases, |aliases| {
            parse_aliases("aliases", &aliases, &earlier_aliases, context)
        })?;
        edit_aliases(
            &mut self.aliases,
            &list_edits.add_aliases,
            &list_edits.remove_aliases,
            context,
        )?;

        let earlier_expiry = self.expires_at;
        expires_at.apply(&mut self.expires_at, |time| {
            parse_expiry(time, earlier_expiry, context.now).map(Some)
        })?;
        self.active_from = active_from
            .map(stored_precision)
            .applied_to(self.active_from);
        fallback_url.apply(&mut self.fallback_url, |url| {
            Destination::parse("fallbackUrl", &url, schemes).map(Some)
        })?;
        redirect_status.apply(&mut self.redirect_status, RedirectStatus::parse)?;
        cache_seconds.apply(&mut self.cache_seconds, |seconds| {
            parse_cache_seconds(seconds).map(Some)
        })?;
        self.forward_query = forward_query
            .applied_to(Some(self.forward_query))
            .unwrap_or(true);
        tracking.apply(&mut self.tracking, |name| {
            Tracking::parse("tracking", &name)
        })?;
        interstitial.apply(&mut self.interstitial, Ok)?;

        let guards = &mut self.guards;
        guards.patch_access(visibility, allowed_users)?;
        password.apply(&mut guards.password, |password| {
            password.into_hash().map(Some)
        })?;
        max_clicks.apply(&mut guards.max_clicks, |clicks| {
            parse_max_clicks(clicks).map(Some)
        })?;
        confirm.apply(&mut guards.confirm, Ok)?;

        let routing = &mut self.routing;
        rules.apply(&mut routing.rules, |rules| check_rules(rules, schemes))?;
        variants.apply(&mut routing.variants, |variants| {
            check_variants(variants, schemes)
        })?;
        let earlier_utm = routing.utm.clone().unwrap_or_default();
        utm.apply(&mut routing.utm, |utm| earlier_utm.patched(utm))?;
        forward_path.apply(&mut routing.forward_path, Ok)?;

        self.check_combination()?;
        Ok(self)
    }

    fn check_combination(&self) -> Result<(), Invalid> {
        if let Some(utm) = &self.routing.utm {
            let added_bytes = utm.query().len() + 1;
            let limit = limits::DESTINATION_BYTES;
            for (field, url) in self.destinations() {
                if url.as_str().len() + added_bytes > limit {
                    let field = field.into();
                    return Err(Invalid::new(
                        "utm",
                        Refusal::UtmMakesUrlTooLong { field, limit },
                    ));
                }
            }
        }
        if let Some(start) = self.active_from
            && let Some(end) = self.expires_at
            && start >= end
        {
            return Err(Invalid::new("activeFrom", Refusal::StartNotBeforeExpiry));
        }
        Ok(())
    }

    /// Returns each destination with the name of its field.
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

    /// Estimates the memory that the options take.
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

    /// Returns what differs in `after`, as `{"field": {"from": …, "to": …}}`. Of a password it
    /// tells only that there is one.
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

    /// Two links count as the same for `reuse` if these are equal. They are stored format. An
    /// option at its default is null and adds nothing, so a new option leaves old digests valid.
    pub(crate) fn digest_parts(&self) -> Vec<(&'static str, Value)> {
        let Self {
            url: _,
            title,
            tags,
            expires_at,
            active_from,
            fallback_url,
            redirect_status,
            cache_seconds,
            forward_query,
            tracking,
            interstitial,
            routing,
            guards: _,
            aliases: _,
        } = self;
        vec![
            ("title", json!(title)),
            (
                "tags",
                json!((!tags.is_empty()).then(|| self.folded_tags())),
            ),
            (
                "expiresAt",
                json!(expires_at.map(Timestamp::as_microsecond)),
            ),
            (
                "activeFrom",
                json!(active_from.map(Timestamp::as_microsecond)),
            ),
            (
                "fallbackUrl",
                json!(fallback_url.as_ref().map(|url| url.as_str())),
            ),
            (
                "redirectStatus",
                json!(Some(redirect_status.get()).filter(|status| *status != 302)),
            ),
            (
                "cacheSeconds",
                json!(cache_seconds.filter(|seconds| *seconds != 0)),
            ),
            ("forwardQuery", json!((!forward_query).then_some(false))),
            (
                "tracking",
                json!((*tracking != Tracking::Clicks).then(|| tracking.as_str())),
            ),
            ("interstitial", json!(interstitial.then_some(true))),
            (
                "rules",
                json!(Some(&routing.rules).filter(|rules| !rules.is_empty())),
            ),
            (
                "variants",
                json!(Some(&routing.variants).filter(|variants| !variants.is_empty())),
            ),
            ("utm", json!(routing.utm.as_ref().map(|utm| utm.query()))),
            ("forwardPath", json!(routing.forward_path.then_some(true))),
        ]
    }

    pub fn folded_tags(&self) -> Vec<String> {
        let mut tags: Vec<String> = self.tags.iter().map(|tag| fold(tag)).collect();
        tags.sort_unstable();
        tags
    }
}
