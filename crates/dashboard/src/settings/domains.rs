//! The domains. Members see those that are open to them, and administrators add and edit all.

use std::collections::HashMap;

use askama::Template;
use axum::response::Response;
use hoplet_domain::{Domain, DomainPatch, Invalid, Patch, Refusal, SitePatch, limits};
use hoplet_service::{
    CertificateState, Dns, DomainCheck, Error, OwnedWorkspace, PageRequest, Result,
};
use hoplet_web::{Fields, Form};
use serde_json::Value;

use crate::context::{Context, FormOutcome};
use crate::typed::{self, write_flag, write_optional};

#[derive(Template)]
#[template(path = "settings/domains.html")]
struct Domains<'a> {
    cx: &'a Context,
    form: Form<'a>,
    domains: Vec<Domain>,
    /// They are by host, and for administrators only.
    checks: HashMap<String, DomainCheck>,
}

#[derive(Template)]
#[template(path = "settings/domain.html")]
struct Editor<'a> {
    cx: &'a Context,
    form: Form<'a>,
    domain: Domain,
    /// The ids and the names of the workspaces that have it, and of the administrator's own.
    workspaces: Vec<(String, String)>,
    suggestions: Vec<String>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let app = cx.app();
    let domains = if cx.is_administrator() {
        app.domains.list_all(cx.actor())
    } else {
        app.domains.list(cx.actor())
    };
    let mut checks = HashMap::new();
    if cx.is_administrator() {
        for check in app.certificates.checks(cx.actor()).await? {
            checks.insert(check.host.clone(), check);
        }
    }
    cx.show(&Domains {
        cx,
        form: cx.blank_form("add"),
        domains: domains?,
        checks,
    })
}

impl Domains<'_> {
    /// Each sentence comes with its style.
    fn findings(&self, check: &DomainCheck) -> Vec<(&'static str, String)> {
        let locale = &self.cx.locale;
        let default_host = self.cx.app().public_url().host();
        let dns = match &check.dns {
            Dns::Found(_) => ("hint", locale.about("dns-found", check.dns.addresses())),
            Dns::Elsewhere(_) => {
                let values = [
                    ("found", check.dns.addresses()),
                    ("host", default_host.into()),
                ];
                ("error", locale.with("dns-elsewhere", &values))
            }
            Dns::Missing => ("error", locale.t("dns-missing")),
            Dns::Unknown => ("hint", locale.t("dns-unknown")),
        };
        let dated = |message, time| locale.about(message, locale.date(time));
        let certificate = match check.certificate {
            CertificateState::Valid(end) => ("hint", dated("certificate-valid", end)),
            CertificateState::ExpiresSoon(end) => ("error", dated("certificate-expires", end)),
            CertificateState::Expired(end) => ("error", dated("certificate-expired", end)),
            CertificateState::NotYetIssued => ("hint", locale.t("certificate-awaited")),
            CertificateState::NotCovered => ("error", locale.t("certificate-not-covering")),
        };
        let mut findings = vec![dns, certificate];
        if let Some((cause, due_at)) = &check.failure {
            let values = [("cause", cause.clone()), ("time", locale.time(*due_at))];
            findings.push(("error", locale.with("certificate-failed", &values)));
        }
        findings
    }
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    if cx.action() == "retry" {
        cx.app()
            .certificates
            .retry(cx.actor(), cx.sent.get("id"))
            .await?;
        return Ok(cx.back("certificate-retry"));
    }
    cx.app()
        .domains
        .add(cx.actor(), cx.sent.get("domain"), DomainPatch::default())
        .await?;
    Ok(cx.back("added"))
}

pub(crate) async fn show_one(cx: &Context) -> Result<Response> {
    let domains = cx.app().domains.list_all(cx.actor())?;
    let domain = domains
        .into_iter()
        .find(|domain| domain.url.host() == cx.query.get("host"));
    let domain = domain.ok_or(Error::NotFound(Refusal::DomainNotFound))?;
    let json = |file: &Value| format!("{file:#}");
    let site = &domain.site;
    let mut values: Fields = Fields::from_iter([
        ("everyWorkspace", write_flag(domain.workspaces.is_none())),
        ("interstitial", write_flag(domain.interstitial)),
        ("rootUrl", write_optional(site.root_url.as_ref())),
        ("notFoundUrl", write_optional(site.not_found_url.as_ref())),
        (
            "oldServiceUrl",
            write_optional(site.old_service_url.as_ref()),
        ),
        ("robotsTxt", write_optional(site.robots_txt.as_ref())),
        (
            "appleAppSiteAssociation",
            write_optional(site.apple_app_site_association.as_ref().map(json)),
        ),
        (
            "assetLinks",
            write_optional(site.asset_links.as_ref().map(json)),
        ),
    ]);
    let accounts = &cx.app().accounts;
    let mut ids = domain.workspaces.clone().unwrap_or_default();
    for id in &ids {
        values.add("chosenWorkspaces", id.0.to_string());
    }
    let own: Vec<_> = cx
        .workspaces
        .iter()
        .map(|(own, _)| own.id)
        .filter(|id| !ids.contains(id))
        .collect();
    ids.extend(own);
    let choice = |owned: &OwnedWorkspace| {
        (
            owned.workspace.id.0.to_string(),
            if owned.workspace.is_personal {
                owned.label()
            } else {
                cx.workspace_name(&owned.workspace)
            },
        )
    };
    let workspaces = accounts
        .workspaces_by_id(cx.actor(), &ids)
        .await?
        .iter()
        .map(choice)
        .collect();
    let newest = PageRequest {
        limit: Some(limits::SUGGESTED_WORKSPACES as i64),
        cursor: None,
    };
    let suggestions = accounts
        .all_workspaces(cx.actor(), &newest)
        .await?
        .entries
        .iter()
        .map(OwnedWorkspace::label)
        .collect();
    cx.show(&Editor {
        cx,
        form: cx.form("save", values),
        domain,
        workspaces,
        suggestions,
    })
}

pub(crate) async fn edit(cx: &Context) -> Result<FormOutcome> {
    let sent = &cx.sent;
    let json = |name| {
        let parse = |text: String| {
            serde_json::from_str(&text).map_err(|error| {
                Invalid::new(
                    name,
                    Refusal::NotJson {
                        cause: error.to_string(),
                    },
                )
            })
        };
        sent.filled(name)
            .map(parse)
            .transpose()
            .map(Patch::set_or_clear)
    };
    let names = [
        typed::list(sent, "chosenWorkspaces"),
        typed::list(sent, "workspaces"),
    ]
    .concat();
    let ids = cx
        .app()
        .accounts
        .find_workspaces(cx.actor(), "workspaces", &names)
        .await?;
    let changes = DomainPatch {
        workspaces: Patch::set_or_clear((!sent.has("everyWorkspace")).then_some(ids)),
        interstitial: Patch::Set(sent.has("interstitial")),
        site: SitePatch {
            root_url: Patch::set_or_clear(typed::url(sent, "rootUrl")),
            not_found_url: Patch::set_or_clear(typed::url(sent, "notFoundUrl")),
            old_service_url: Patch::set_or_clear(typed::url(sent, "oldServiceUrl")),
            robots_txt: Patch::set_or_clear(
                sent.has("robotsTxt")
                    .then(|| sent.get("robotsTxt").replace("\r\n", "\n")),
            ),
            apple_app_site_association: json("appleAppSiteAssociation")?,
            asset_links: json("assetLinks")?,
        },
    };
    cx.app()
        .domains
        .edit(cx.actor(), cx.query.get("host"), changes)
        .await
        .map(|_| cx.back("saved"))
}
