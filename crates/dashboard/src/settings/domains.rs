//! The domains. Members see those that are open to them, and administrators add and edit all.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{Domain, DomainPatch, Invalid, Patch, Refusal, SitePatch, WorkspaceId};
use hoplet_service::{Error, Result};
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
}

#[derive(Template)]
#[template(path = "settings/domain.html")]
struct Editor<'a> {
    cx: &'a Context,
    form: Form<'a>,
    domain: Domain,
    workspaces: Vec<(String, String)>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let app = cx.app();
    let domains = if cx.is_administrator() {
        app.domains.list_all(cx.actor())
    } else {
        app.domains.list(cx.actor())
    };
    cx.show(&Domains {
        cx,
        form: cx.blank_form("add"),
        domains: domains?,
    })
}

pub(crate) async fn add(cx: &Context) -> Result<FormOutcome> {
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
    let is_own = |id: &&WorkspaceId| cx.workspaces.iter().any(|(own, _)| own.id == **id);
    let (own, others): (Vec<&WorkspaceId>, Vec<_>) =
        domain.workspaces.iter().flatten().partition(is_own);
    for id in own {
        values.add("ownWorkspaces", id.0.to_string());
    }
    values.add(
        "workspaces",
        typed::write_list(others.into_iter().map(|id| id.0)),
    );
    let workspaces = cx
        .workspaces
        .iter()
        .map(|(own, _)| (own.id.0.to_string(), cx.workspace_name(own)))
        .collect();
    cx.show(&Editor {
        cx,
        form: cx.form("save", values),
        domain,
        workspaces,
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
    let id = |text: String| {
        text.parse::<i64>().map(WorkspaceId).map_err(|_| {
            Invalid::new(
                "workspaces",
                Refusal::UnknownWorkspaceId {
                    given: text.to_string(),
                },
            )
        })
    };
    let ids = ["ownWorkspaces", "workspaces"]
        .into_iter()
        .flat_map(|name| typed::list(sent, name))
        .map(id);
    let changes = DomainPatch {
        workspaces: Patch::set_or_clear(
            (!sent.has("everyWorkspace"))
                .then(|| ids.collect())
                .transpose()?,
        ),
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
