//! The user's password, second factor, sessions and mails, the browser's language and theme, and the bookmarklet.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use hoplet_domain::{Password, limits};
use hoplet_locale::Language;
use hoplet_service::{ListedSession, Result, Visitor};
use hoplet_web::{Form, cookies, with_query};

use crate::context::{Context, FormOutcome, unknown_action};
use crate::sign_in::two_factor_url;
use crate::typed::write_flag;

/// The longest that browsers allow.
const PREFERENCE_LIFETIME: Duration = Duration::from_hours(400 * 24);

#[derive(Template)]
#[template(path = "settings/account.html")]
struct Account<'a> {
    cx: &'a Context,
    preferences: Form<'a>,
    languages: Vec<(String, String)>,
    password: Form<'a>,
    mail: Form<'a>,
    two_factor: Form<'a>,
    two_factor_url: String,
    sessions: Vec<ListedSession>,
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
    let user = &cx.me.user;
    let mail_choices = [
        ("digest", write_flag(user.digest_due_at.is_some())),
        ("notices", write_flag(!user.mail_preferences.mutes_notices)),
    ];
    cx.show(&Account {
        cx,
        preferences: cx
            .form("preferences", [("language", language), ("theme", cx.frame.theme)].into_iter().collect()),
        languages: [(String::new(), cx.locale.t("as-browser"))].into_iter().chain(languages).collect(),
        password: cx.blank_form("password"),
        mail: cx.form("mail", mail_choices.into_iter().collect()),
        two_factor: cx.blank_form("two-factor"),
        two_factor_url: two_factor_url(&cx.state, &cx.here().to_string()),
        sessions: app.accounts.sessions(cx.actor()).await?,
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
        "mail" => {
            let [digest, notices] = ["digest", "notices"].map(|name| Some(cx.sent.has(name)));
            cx.app()
                .accounts
                .choose_mails(cx.actor(), digest, notices)
                .await?;
            Ok(cx.back("saved"))
        }
        "confirm-address" => {
            cx.app().accounts.request_confirmation(cx.actor()).await?;
            Ok(cx.back("confirmation-mailed"))
        }
        "two-factor" => change_two_factor(cx).await,
        "end-session" => {
            cx.app()
                .accounts
                .end_session(cx.actor(), cx.sent.get("id"))
                .await?;
            Ok(cx.back("sessions-ended"))
        }
        "end-other-sessions" => {
            cx.app().accounts.end_other_sessions(cx.actor()).await?;
            Ok(cx.back("sessions-ended"))
        }
        _ => unknown_action(),
    }
}

async fn change_two_factor(cx: &Context) -> Result<FormOutcome> {
    let accounts = &cx.app().accounts;
    let password = cx.sent.password();
    let code = cx.sent.get("code");
    if cx.sent.has("turnOff") {
        accounts
            .turn_off_two_factor(cx.actor(), password, code, cx.requester)
            .await?;
        return Ok(cx.back("two-factor-off"));
    }
    let codes = accounts
        .renew_recovery_codes(cx.actor(), password, code, cx.requester)
        .await?;
    Ok(FormOutcome::Reveal {
        message: "recovery-codes",
        secret: codes.join("\n"),
        remarks: Vec::new(),
    })
}

impl Account<'_> {
    /// The user was read before the form was acted on.
    fn recovery_codes_left(&self) -> Option<usize> {
        let factor = self.cx.me.user.confirmed_second_factor()?;
        if matches!(self.cx.done, Some(FormOutcome::Reveal { .. })) {
            return Some(limits::RECOVERY_CODES);
        }
        Some(factor.recovery_hashes.len())
    }

    fn client_of(&self, session: &ListedSession) -> String {
        let visitor = Visitor {
            user_agent: session.user_agent.as_bytes(),
            ..Visitor::default()
        };
        let describer = &self.cx.state.node.pipeline.describer;
        let traits = describer.describe(&visitor, (true, false));
        let names = Vec::from_iter([traits.browser, traits.os].into_iter().flatten());
        if !names.is_empty() {
            names.join(" · ")
        } else if session.user_agent.is_empty() {
            self.cx.locale.t("unknown-client")
        } else {
            session.user_agent.clone()
        }
    }
}
