//! The link as it will be, from the editor's fields as they stand.

use hoplet_domain::{Code, LinkDraft, Patch, PublicUrl, UtmPatch, parse_alias, readable_url};
use hoplet_service::{QrCode, QrStyle};
use hoplet_web::Fields;

use super::fields::UTM;
use super::routing::count_rows;
use super::{Card, read_typed_alias};
use crate::context::Context;
use crate::typed;
pub(super) struct Preview {
    /// A generated code is not known yet, and dots stand for it.
    pub short_url: String,
    pub destination: Option<String>,
    /// Rules or variants send some visitors elsewhere.
    pub varies: bool,
    pub qr_code: Option<String>,
}

impl Preview {
    pub(super) fn new(cx: &Context, card: Option<&Card>, values: &Fields) -> Self {
        let (site, code) = match card {
            Some(card) => (
                cx.app()
                    .policy()
                    .domains
                    .get(card.link.name.domain)
                    .url
                    .clone(),
                Some(card.link.name.code.clone()),
            ),
            None => typed_name(cx, values),
        };
        let short_url = code.map(|code| site.short_url(&code));
        let [source, medium, campaign, term, content] =
            UTM.map(|name| Patch::set_or_keep(values.filled(name)));
        let utm = UtmPatch {
            source,
            medium,
            campaign,
            term,
            content,
        };
        let destination =
            typed::url(values, "url").and_then(|url| cx.app().links.final_destination(&url, utm));
        let qr_code = short_url
            .as_ref()
            .and_then(|url| QrCode::new(url, &QrStyle::default()).ok());
        Self {
            short_url: readable_url(&short_url.unwrap_or_else(|| format!("{site}/•••••••"))),
            destination: destination.as_deref().map(readable_url),
            varies: count_rows(values, "rules") + count_rows(values, "variants") > 0,
            qr_code: qr_code.map(|code| code.svg()),
        }
    }
}

/// The code is `None` unless a valid alias is typed.
fn typed_name(cx: &Context, values: &Fields) -> (PublicUrl, Option<Code>) {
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
    (domain.url.clone(), code)
}
