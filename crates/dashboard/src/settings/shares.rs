//! Read-only links to statistics. The query says what a new one would show.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{ShareId, limits};
use hoplet_service::{ListedShare, Result, Selection, Share};
use hoplet_web::Form;

use crate::context::{Context, FormOutcome, unknown_action};

#[derive(Template)]
#[template(path = "settings/shares.html")]
struct Shares<'a> {
    cx: &'a Context,
    form: Form<'a>,
    subject: String,
    shares: Vec<ListedShare>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let selection = asked_selection(cx);
    // The name is shown to whoever opens the share, so it must not be the code, which may be a
    // secret.
    let name = selection
        .tag
        .clone()
        .unwrap_or_else(|| cx.workspace_name(&cx.me.workspace));
    let form = cx.form(
        "share",
        [(
            "name",
            name.chars().take(limits::NAME_CHARS).collect::<String>(),
        )]
        .into_iter()
        .collect(),
    );
    cx.show(&Shares {
        cx,
        form,
        subject: describe(cx, &selection),
        shares: cx.app().statistics.shares(cx.actor()).await?,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let app = cx.app();
    match cx.action() {
        "share" => app
            .statistics
            .create_share(cx.actor(), &asked_selection(cx), cx.sent.get("name"))
            .await
            .map(|_| cx.back("shared")),
        "revoke" => app
            .statistics
            .revoke_share(cx.actor(), ShareId(cx.id()))
            .await
            .map(|()| cx.back("revoked")),
        _ => unknown_action(),
    }
}

fn asked_selection(cx: &Context) -> Selection {
    let [code, domain, tag] = ["code", "domain", "tag"].map(|name| cx.query.filled(name));
    Selection {
        code,
        domain,
        tag,
        filters: Vec::new(),
    }
}

fn describe(
    cx: &Context,
    Selection {
        code, domain, tag, ..
    }: &Selection,
) -> String {
    let host = domain.as_deref().unwrap_or(cx.app().public_url().host());
    let parts = match code {
        Some(code) => vec![cx.locale.about("subject-link", format!("{host}/{code}"))],
        None => {
            let parts = [("subject-tag", tag), ("subject-domain", domain)];
            parts
                .into_iter()
                .filter_map(|(message, value)| Some(cx.locale.about(message, value.as_ref()?)))
                .collect()
        }
    };
    if parts.is_empty() {
        cx.locale.t("subject-workspace")
    } else {
        parts.join(" · ")
    }
}

impl Shares<'_> {
    fn url(&self, share: &Share) -> String {
        format!(
            "{}/app/shared?token={}",
            self.cx.app().public_url(),
            share.token
        )
    }
}
