//! The pages that stand before a redirect.

use axum::http::StatusCode;
use hoplet_domain::{Destination, Domains};
use hoplet_service::{Error, Gate, GateKind, Visit};

use super::Page;
use super::form::{Field, Form, Input, with_query};

const CAUTION: &str = "Go on only if you trust whoever gave you this link.";

pub(crate) fn gate_page(gate: Gate, visit: &Visit<'_>, domains: &Domains) -> Page {
    let (site, short_url) = (&domains.get(gate.name.domain).url, domains.short_url(&gate.name));
    let query = if visit.query.is_empty() { String::new() } else { format!("?{}", visit.query) };
    let tail = format!("{}{query}", gate.rest);
    let sign_in = |switch| {
        let page = format!("{}/-/sign-in", domains.default_domain().url);
        with_query(page, &[("next", &format!("{short_url}{tail}")), ("switch", switch)])
    };
    // The form's own referrer would be this page, and the click would lose its source.
    let referrer =
        Field::new("referrer", "", &String::from_utf8_lossy(visit.visitor.referrer), Input::Hidden);
    let form = |fields| {
        Some(Form {
            action: format!("{}{tail}", site.short_path(&gate.name.code)),
            fields,
            button: "Continue",
        })
    };
    let cautious = |text: &str| if gate.warns { format!("{text} {CAUTION}") } else { text.into() };
    let leads = |shown| {
        if gate.destination.is_some() { shown } else { "It is protected, so its destination is not shown." }
    };

    let page = match gate.kind {
        GateKind::SignIn => Page {
            status: StatusCode::UNAUTHORIZED,
            problem: Some(Error::Unauthenticated("").into()),
            button: Some(("Sign in", sign_in(""))),
            ..Page::new("This link is private", "Sign in to show that it was shared with you.")
        },
        GateKind::NotGranted => Page {
            status: StatusCode::FORBIDDEN,
            button: Some(("Use another account", sign_in("1"))),
            ..Page::new("This link is not shared with you", "Ask whoever sent it to add your e-mail address.")
        },
        GateKind::Password | GateKind::WrongPassword => {
            let is_wrong = gate.kind == GateKind::WrongPassword;
            Page {
                status: if is_wrong { StatusCode::FORBIDDEN } else { StatusCode::OK },
                error: is_wrong.then(|| "That password is wrong.".into()),
                form: form(vec![Field::password("Password", "off"), referrer]),
                ..Page::new("This link needs a password", cautious("Enter the one that came with the link."))
            }
        }
        GateKind::Confirm => Page {
            form: form(vec![referrer]),
            ..Page::new(
                "Open this link?",
                "This step keeps previews and mail scanners from opening it for you.",
            )
        },
        GateKind::Interstitial => Page {
            form: form(vec![referrer]),
            ..Page::new("Before you go on", cautious(leads("This link leads to another site.")))
        },
        GateKind::Preview => Page {
            form: form(vec![referrer]),
            ..Page::new("Where this link leads", cautious(leads("Check the address before you go on.")))
        },
    };
    let report = with_query(format!("{}/-/report", site.base_path()), &[("link", &short_url)]);
    let destination = gate.destination.map(|url| (Destination::trusted(url.clone()).site(), url));
    Page { destination, links: vec![("Report this link", report)], ..page }
}
