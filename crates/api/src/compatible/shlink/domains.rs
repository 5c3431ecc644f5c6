//! Shlink's domains, and where their front pages and unknown codes lead.

use axum::Json;
use axum::http::StatusCode;
use hoplet_domain::{Domain, DomainId, DomainPatch, Invalid, Refusal, Site};
use serde_json::{Value, json};

use super::call::Call;
use super::problem::{Result, ShlinkProblem};
use crate::compatible::input::Input;

pub(super) async fn list(call: Call) -> Result<Json<Value>> {
    let show = |domain: &Domain| json!({"domain": domain.url.host(), "isDefault": domain.id == DomainId::DEFAULT, "redirects": redirects(&domain.site)});
    let domains = Vec::from_iter(call.app().domains.list(&call.actor)?.iter().map(show));
    Ok(Json(
        json!({"domains": {"data": domains, "defaultRedirects": redirects(&Site::default())}}),
    ))
}

pub(super) async fn edit(call: Call) -> Result<Json<Value>> {
    let sent = &call.sent;
    let mut changes = DomainPatch::default();
    let host = known(&call, sent.required("domain")?)?;
    if sent
        .text("regular404Redirect")?
        .is_some_and(|url| !sent.is("invalidShortUrlRedirect", &url))
    {
        return Err(
            Invalid::new("regular404Redirect", Refusal::SecondNotFoundUrlUnsupported).into(),
        );
    }
    changes.site.root_url = sent.patch("baseUrlRedirect", Input::text)?;
    changes.site.not_found_url = sent.patch("invalidShortUrlRedirect", Input::text)?;
    Ok(Json(redirects(
        &call
            .app()
            .domains
            .edit(&call.actor, &host, changes)
            .await?
            .site,
    )))
}

pub(super) fn known(call: &Call, domain: String) -> Result<String> {
    let host = call.host(domain);
    match call.app().policy().domains.find(Some(&host)) {
        Ok(_) => Ok(host),
        Err(unknown) => Err(ShlinkProblem::new(
            StatusCode::NOT_FOUND,
            "domain-not-found",
            &unknown.refusal.to_string(),
        )
        .with("authority", host)),
    }
}

fn redirects(site: &Site) -> Value {
    json!({"baseUrlRedirect": site.root_url, "regular404Redirect": null, "invalidShortUrlRedirect": site.not_found_url})
}
