//! The quotas of users and workspaces.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{Invalid, Refusal};
use hoplet_service::{NamedQuota, Paged, Quota, Result};
use hoplet_web::Form;

use crate::context::{Context, FormOutcome, unknown_action};

#[derive(Template)]
#[template(path = "administration/quotas.html")]
struct Quotas<'a> {
    cx: &'a Context,
    form: Form<'a>,
    quotas: Paged<NamedQuota>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    cx.show(&Quotas {
        cx,
        form: cx.blank_form("set"),
        quotas: cx.app().accounts.quotas(cx.actor(), &cx.paging()).await?,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let accounts = &cx.app().accounts;
    match cx.action() {
        "set" => {
            let links = cx.sent.get("linksPerMonth").trim().parse();
            let links =
                links.map_err(|_| Invalid::new("linksPerMonth", Refusal::NotAWholeNumber))?;
            accounts
                .set_quota(
                    cx.actor(),
                    cx.sent.get("kind"),
                    cx.sent.get("target"),
                    Some(links),
                )
                .await?;
            Ok(cx.back("saved"))
        }
        "remove" => {
            let (kind, id) = cx.sent.get("id").split_once(' ').unwrap_or_default();
            accounts.set_quota(cx.actor(), kind, id, None).await?;
            Ok(cx.back("removed"))
        }
        _ => unknown_action(),
    }
}

impl Quotas<'_> {
    fn usage(&self, quota: &Quota) -> String {
        let locale = &self.cx.locale;
        let used = locale.number(quota.usage.links_at(self.cx.app().now()));
        locale.with(
            "quota-usage",
            &[
                ("used", used),
                ("limit", locale.number(quota.links_per_month)),
            ],
        )
    }
}
