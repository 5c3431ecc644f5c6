//! The link as it will be, from the editor's fields as they stand.

use hoplet_domain::{
    Code, DomainId, LinkDraft, UtmVocabulary, has_placeholders, parse_alias, readable_url,
};
use hoplet_service::Result;
use hoplet_web::{Fields, FormError};

use super::presentation::is_page;
use super::presentation_preview::{CardPreview, PagePreview};
use super::routing::count_rows;
use super::{Card, read_typed_alias};
use crate::context::Context;
use crate::{typed, utm};

pub(super) struct Preview {
    /// A generated code is not known yet, and dots stand for it.
    pub short_url: String,
    pub destination: Option<String>,
    /// Rules or variants send some visitors elsewhere.
    pub varies: bool,
    /// This is the SVG, or the reason why there is none, which must not keep the link from being edited.
    pub qr_code: Option<Result<String, String>>,
    pub card: Option<CardPreview>,
    pub page: Option<PagePreview>,
    /// Each is a sentence about something that may not be as it was meant.
    pub cautions: Vec<String>,
}

impl Preview {
    pub(super) async fn new(
        cx: &Context,
        card: Option<&Card>,
        values: &Fields,
        vocabulary: &UtmVocabulary,
    ) -> Result<Self> {
        let policy = cx.app().policy().clone();
        let (domain, code) = match card {
            Some(card) => (card.link.name.domain, Some(card.link.name.code.clone())),
            None => typed_name(cx, values),
        };
        let site = &policy.domains.get(domain).url;
        let short_url = code.map(|code| site.short_url(&code));
        let utm = utm::read(values);
        let near_misses = vocabulary.near_misses(&utm);
        let mut cautions: Vec<_> = near_misses
            .iter()
            .map(|near_miss| utm::describe_near_miss(near_miss, &cx.locale))
            .collect();
        if has_placeholders(values.get("url")) && !values.has("template") && !is_page(values) {
            cautions.push(cx.locale.t("braces-stay"));
        }
        let author = card.map_or(cx.me.user.id, |card| card.link.author);
        let warns = values.has("interstitial")
            || policy.domains.get(domain).interstitial
            || policy.blocks.untrusted_users.contains(&author);
        let card = CardPreview::new(cx, values, site);
        if card.is_some() && (warns || values.get("visibility") == "private") {
            cautions.push(cx.locale.t("card-withheld"));
        }
        let destination = typed::url(values, "url")
            .and_then(|url| cx.app().links.final_destination(&url, utm.into()));
        let mut qr_code = None;
        if let Some(url) = short_url.clone() {
            let svg = cx.app().links.qr_preview(cx.actor(), url).await;
            qr_code = Some(match svg {
                Ok(svg) => Ok(String::from_utf8_lossy(&svg).into()),
                Err(error) => Err(FormError::new(error, &cx.locale).text),
            });
        }
        Ok(Self {
            short_url: readable_url(&short_url.unwrap_or_else(|| format!("{site}/•••••••"))),
            destination: destination.as_deref().map(readable_url),
            varies: count_rows(values, "rules") + count_rows(values, "variants") > 0,
            qr_code,
            card,
            page: PagePreview::new(cx, values, domain).await?,
            cautions,
        })
    }
}

/// The code is `None` unless a valid alias is typed.
fn typed_name(cx: &Context, values: &Fields) -> (DomainId, Option<Code>) {
    let domains = &cx.app().policy().domains;
    let mut draft = LinkDraft {
        domain: values.filled("domain"),
        alias: values.filled("alias"),
        ..LinkDraft::default()
    };
    let is_valid = read_typed_alias(cx, &mut draft)
        .and_then(|()| draft.take_domain_from_alias(domains))
        .is_ok();
    let domain = domains
        .find(draft.domain.as_deref())
        .unwrap_or(domains.default_domain());
    let code = draft
        .alias
        .filter(|_| is_valid)
        .and_then(|alias| parse_alias(&alias, domain.id).ok());
    (domain.id, code)
}
