//! One request from someone who is signed in.

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::HeaderName;
use axum::response::{IntoResponse, Response};
use hoplet_domain::{DomainId, Refusal, Requester, Role, Workspace, WorkspaceId, limits};
use hoplet_locale::Locale;
use hoplet_service::{Actor, App, Error, Identity, PageRequest, Result};
use hoplet_web::{
    AppState, Fields, Form, FormError, Frame, Page, PageContext, SentBy, StreamCaller, cookies,
};

use crate::entrance::to_sign_in;
use crate::href::Href;
use crate::sign_in::unsent_form;

/// Parameters that say what has just happened, and so are not passed on.
const ONCE: [&str; 3] = ["done", "new", unsent_form::RESUMED];

pub(crate) struct Context {
    pub state: AppState,
    pub requester: Requester,
    pub reader: StreamCaller,
    pub me: Identity,
    pub workspaces: Vec<(Workspace, Role)>,
    /// The path after the workspace.
    pub page: String,
    pub query: Fields,
    pub sent: Fields,
    pub refusal: Option<FormError>,
    pub done: Option<FormOutcome>,
    pub locale: Locale,
    pub frame: Frame,
}

/// What follows a form that was not refused.
pub(crate) enum FormOutcome {
    /// The answer is a redirect, so that reloading does nothing twice.
    Go(Href),
    /// This redirect also sets cookies.
    GoWith(Href, Vec<(HeaderName, String)>),
    /// The form again, as it was typed.
    Redraw,
    /// The page, with a text that no address may hold and that cannot be shown again.
    Reveal {
        message: &'static str,
        secret: String,
        /// Whom it is for, and what else its reader should know.
        remarks: Vec<String>,
    },
    /// The page, with what became of some links.
    Changed {
        text: String,
        restorable: Vec<String>,
    },
}

impl FromRequest<AppState> for Context {
    type Rejection = Response;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, Response> {
        let (mut request, body) = request.into_parts();
        let Ok(SentBy(requester)) = SentBy::from_request_parts(&mut request, state).await;
        let PageContext { locale, frame } =
            PageContext::new(state, &request.headers, DomainId::DEFAULT);
        let refuse = |error| {
            Page::from(error)
                .link("go-to-links", Some(format!("{}/app", frame.base)))
                .into_response()
        };
        let (workspace, page) = request.uri.path()["/app/".len()..]
            .split_once('/')
            .unwrap_or_default();
        let workspace = workspace
            .parse()
            .map(WorkspaceId)
            .map_err(|_| refuse(Error::NotFound(Refusal::PageNotFound)))?;
        let page = page.to_owned();
        let query = Fields::of_query(&request.uri);
        let sent = Fields::of_form::<{ limits::EDIT_BODY_BYTES }>(
            Request::from_parts(request.clone(), body),
            state,
        );
        let sent = sent.await.map_err(IntoResponse::into_response)?;

        let reader = match cookies::read(&request.headers, cookies::SESSION) {
            Some(token) => StreamCaller::new(state, token, Some(workspace), requester).await,
            None => Err(Error::Unauthenticated(Refusal::SignInRequired)),
        };
        let reader = match reader {
            Err(Error::Unauthenticated(_)) => {
                return Err(unsent_form::hold(state, &request, sent, requester).await);
            }
            Err(Error::Forbidden(Refusal::TwoFactorNotSetUp)) => {
                return Err(to_sign_in(state, &request.uri));
            }
            outcome => outcome.map_err(refuse)?,
        };
        let sent = unsent_form::unpack(sent);
        let app = state.app();
        app.accounts
            .count_request(Some(&reader.actor), requester)
            .map_err(refuse)?;

        let (me, workspaces) = tokio::try_join!(
            app.accounts.identify(&reader.actor),
            app.accounts.workspaces(&reader.actor)
        )
        .map_err(refuse)?;
        // The page is of use even if this cannot be stored.
        let _ = app
            .accounts
            .remember_locale(&reader.actor, &me.user, &locale)
            .await;
        let state = state.clone();
        Ok(Self {
            state,
            requester,
            reader,
            me,
            workspaces,
            page,
            query,
            sent,
            refusal: None,
            done: None,
            locale,
            frame,
        })
    }
}

impl Context {
    pub(crate) fn app(&self) -> &App {
        self.state.app()
    }

    /// This is for the parts that public pages show too.
    pub(crate) fn page_context(&self) -> PageContext {
        PageContext {
            locale: self.locale.clone(),
            frame: self.frame.clone(),
        }
    }

    pub(crate) fn actor(&self) -> &Actor {
        &self.reader.actor
    }

    /// These three only decide what is offered. The service decides what is allowed.
    pub(crate) fn is_editor(&self) -> bool {
        self.me.role >= Role::Editor
    }

    pub(crate) fn is_owner(&self) -> bool {
        self.me.role == Role::Owner
    }

    pub(crate) fn is_administrator(&self) -> bool {
        self.me.user.is_administrator
    }

    pub(crate) fn to(&self, page: &str) -> Href {
        Href::new(format!(
            "{}/app/{}/{page}",
            self.frame.base, self.me.workspace.id.0
        ))
    }

    pub(crate) fn here(&self) -> Href {
        Href {
            pairs: self.query.pairs.clone(),
            ..self.to(&self.page)
        }
        .without(&ONCE)
    }

    /// Redirects to this page, which will show the message `done-…`.
    pub(crate) fn back(&self, message: &str) -> FormOutcome {
        FormOutcome::Go(self.here().with("done", message))
    }

    /// Tells which of the page's forms was sent.
    pub(crate) fn action(&self) -> &str {
        self.sent.get("do")
    }

    /// Returns the id of the thing that the form is about.
    pub(crate) fn id(&self) -> i64 {
        self.sent.get("id").parse().unwrap_or_default()
    }

    pub(crate) fn paging(&self) -> PageRequest {
        PageRequest {
            limit: None,
            cursor: self.query.filled("cursor"),
        }
    }

    /// Whether the form `id` was sent, and is to be shown as it was typed.
    pub(crate) fn is_redrawing(&self, id: &str) -> bool {
        self.action() == id
            && (self.refusal.is_some() || matches!(self.done, Some(FormOutcome::Redraw)))
    }

    pub(crate) fn form<'a>(&'a self, id: &'a str, values: Fields) -> Form<'a> {
        if self.is_redrawing(id) {
            Form {
                locale: &self.locale,
                id,
                values: self.sent.clone(),
                refusal: self.refusal.as_ref(),
            }
        } else {
            Form {
                locale: &self.locale,
                id,
                values,
                refusal: None,
            }
        }
    }

    pub(crate) fn blank_form<'a>(&'a self, id: &'a str) -> Form<'a> {
        self.form(id, Fields::default())
    }

    /// Tells what the last request did, if it has redirected to here.
    pub(crate) fn notice(&self) -> Option<String> {
        self.locale
            .optional(&format!("done-{}", self.query.get("done")))
            .filter(|_| !self.sent.is_posted)
    }
}

pub(crate) async fn refuse_unknown(_: &Context) -> Result<Response> {
    Err(Error::NotFound(Refusal::PageNotFound))
}

/// This is the answer to a form that the page does not have.
pub(crate) fn unknown_action<T>() -> Result<T> {
    Err(Error::NotFound(Refusal::FormNotFound))
}
