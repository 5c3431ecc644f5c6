//! The pages that stand before a redirect.

use axum::http::StatusCode;
use hoplet_domain::{Destination, Domains, Invalid, Refusal};
use hoplet_service::{Error, Gate, GateKind, Visit};
use hoplet_web::{Field, Form, Page, with_query};

/// A private link's button is a form that is redirected to the sign-in, as a plain link would lose the visitor's fragment.
pub(crate) const SIGN_IN_FIELD: &str = "signInFor";

pub(crate) fn sign_in_url(domains: &Domains, next: &str, switch: &str) -> String {
    let page = format!("{}/-/sign-in", domains.default_domain().url);
    with_query(page, &[("next", next), ("switch", switch)])
}

pub(crate) fn gate_page(gate: Gate, visit: &Visit<'_>, domains: &Domains) -> Page {
    let site = &domains.get(gate.name.domain).url;
    let short_url = domains.short_url(&gate.name);
    let query = if visit.query.is_empty() {
        String::new()
    } else {
        format!("?{}", visit.query)
    };
    let next = format!("{short_url}{}{query}", gate.rest);
    let asking = |message, fields| {
        // The form's own referrer would be this page, and the click would lose its source.
        let values = [("referrer", String::from_utf8_lossy(visit.visitor.referrer))]
            .into_iter()
            .collect();
        Page::asking(message, "continue", &values, fields)
    };
    let caution = gate.warns.then_some("caution");
    let leading = |shown| {
        asking(
            if gate.destination.is_some() {
                shown
            } else {
                "protected"
            },
            referrer,
        )
        .remark(caution)
    };

    let page = match gate.kind {
        GateKind::SignIn => {
            let values = [(SIGN_IN_FIELD, next)].into_iter().collect();
            Page::asking("private", "sign-in", &values, |form| {
                vec![form.hidden(SIGN_IN_FIELD)]
            })
            .failing(&Error::Unauthenticated(Refusal::SignInRequired).into())
        }
        GateKind::NotGranted => Page::new(StatusCode::FORBIDDEN, "not-granted")
            .button("switch-account", sign_in_url(domains, &next, "1")),
        GateKind::Password => asking("needs-password", password).remark(caution),
        GateKind::WrongPassword => asking("needs-password", password)
            .remark(caution)
            .refusing(Invalid::new("password", Refusal::WrongPassword))
            .status(StatusCode::FORBIDDEN),
        GateKind::Confirm => asking("confirm", referrer),
        GateKind::Interstitial => leading("interstitial"),
        GateKind::Preview => leading("preview"),
    };
    let report = with_query(
        format!("{}/-/report", site.base_path()),
        &[("link", &format!("{short_url}{}", gate.rest))],
    );
    let destination = gate
        .destination
        .map(|url| (Destination::trusted(url.clone()).site(), url));
    page.destination(destination)
        .link("report-this", Some(report))
}

/// The button lets a person through whom the rate limits cannot tell from a scanner.
pub(crate) fn retry_page(refusal: Error, visit: &Visit<'_>) -> Page {
    let referrer = String::from_utf8_lossy(visit.visitor.referrer);
    let values = [("referrer", &*referrer), ("retry", "1")]
        .into_iter()
        .collect();
    let fields = |form: &Form<'_>| vec![form.hidden("referrer"), form.hidden("retry")];
    Page::asking("busy-network", "continue", &values, fields).failing(&refusal.into())
}

/// The form stays, because a second try may get through where other people's guesses stopped the
/// first.
pub(crate) fn password_retry_page(refusal: Error, visit: &Visit<'_>) -> Page {
    let referrer = String::from_utf8_lossy(visit.visitor.referrer);
    let values = [("referrer", referrer)].into_iter().collect();
    Page::asking("needs-password", "continue", &values, password).refusing(refusal)
}

fn referrer(form: &Form<'_>) -> Vec<Field> {
    vec![form.hidden("referrer")]
}

fn password(form: &Form<'_>) -> Vec<Field> {
    [form.field("password").password("off").focused(true)]
        .into_iter()
        .chain(referrer(form))
        .collect()
}
