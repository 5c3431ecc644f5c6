//! The user's password, the browser's language and theme, and the bookmarklet.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use hoplet_domain::Password;
use hoplet_locale::Language;
use hoplet_service::Result;
use hoplet_web::{Form, cookies, with_query};

use crate::context::{Context, FormOutcome, unknown_action};

/// The longest that browsers allow.
const PREFERENCE_LIFETIME: Duration = Duration::from_hours(400 * 24);

#[derive(Template)]
#[template(path = "settings/account.html")]
struct Account<'a> {
    cx: &'a Context,
    preferences: Form<'a>,
    languages: Vec<(String, String)>,
    password: Form<'a>,
    bookmarklet: String,
    oidc: Option<String>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let app = cx.app();
    let language = if cx.frame.is_language_chosen {
        cx.locale.language.as_str()
    } else {
        ""
    };
    let languages = Language::ALL
        .iter()
        .map(|language| (language.as_str().into(), language.own_name().into()));
    // A browser undoes one layer of percent-encoding before it runs the script.
    let target = serde_json::json!(format!("{}/app?", app.public_url()))
        .to_string()
        .replace('%', "%25");
    cx.show(&Account {
        cx,
        preferences: cx
            .form("preferences", [("language", language), ("theme", cx.frame.theme)].into_iter().collect()),
        languages: [(String::new(), cx.locale.t("as-browser"))].into_iter().chain(languages).collect(),
        password: cx.blank_form("password"),
        bookmarklet: format!(
            "javascript:void open({target}+new URLSearchParams({{url:location.href,title:document.title}}))"
        ),
        oidc: app.accounts.has_oidc().then(|| {
            with_query(format!("{}/-/oidc", app.public_url()), &[("next", &cx.here().to_string())])
        }),
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    match cx.action() {
        "preferences" => {
            let language = cx.sent.get("language").parse().map_or("", Language::as_str);
            let theme = cookies::THEMES
                .into_iter()
                .find(|theme| *theme == cx.sent.get("theme"));
            let set = |(name, value)| {
                cookies::set(cx.app().public_url(), name, value, PREFERENCE_LIFETIME)
            };
            let cookies = [
                (cookies::LANGUAGE, language),
                (cookies::THEME, theme.unwrap_or_default()),
            ]
            .map(set);
            Ok(FormOutcome::GoWith(
                cx.here().with("done", "saved"),
                cookies.into(),
            ))
        }
        "password" => {
            let [current, new] =
                ["currentPassword", "password"].map(|name| Password::new(cx.sent.get(name)));
            cx.app()
                .accounts
                .change_password(cx.actor(), current, new, cx.requester)
                .await
                .map(|()| cx.back("password"))
        }
        _ => unknown_action(),
    }
}
