//! One authenticated request, and the page that it asks for.

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::header::ACCEPT;
use axum::http::{Method, StatusCode};
use hoplet_domain::{Invalid, Refusal};
use hoplet_service::{Actor, App, LinkAddress};
use hoplet_web::{AppState, Caller, bearer_token};
use serde_json::{Value, json};

use super::problem::{Result, ShlinkProblem};
use crate::compatible::input::Input;

pub(super) struct Call {
    pub state: AppState,
    pub actor: Actor,
    pub method: Method,
    /// The route's one parameter, if it has one.
    pub subject: String,
    pub query: Input,
    pub sent: Input,
    pub wants_text: bool,
}

pub(super) struct Paging {
    number: usize,
    pub size: usize,
}

impl FromRequest<AppState> for Call {
    type Rejection = ShlinkProblem;

    async fn from_request(request: Request, state: &AppState) -> Result<Self> {
        let (mut request, body) = request.into_parts();
        let query = Input::of_query(&request);
        let subject = Path::<String>::from_request_parts(&mut request, state)
            .await
            .map(|path| path.0)
            .unwrap_or_default();
        let in_query = query.text("apiKey")?.filter(|_| subject == "shorten");
        let key = bearer_token(&request.headers)
            .filter(|key| !key.is_empty())
            .map(String::from)
            .or(in_query)
            .ok_or_else(|| {
                ShlinkProblem::new(
                    StatusCode::UNAUTHORIZED,
                    "missing-authentication",
                    "send an API key as X-Api-Key",
                )
                .with("expectedHeaders", ["X-Api-Key"])
            })?;
        let Caller(actor) = Caller::with_key(&mut request, state, &key).await?;
        let sent = Input::of_body(&request, body, state).await?;
        let wants_text = request
            .headers
            .get(ACCEPT)
            .is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/plain"));
        Ok(Self {
            state: state.clone(),
            actor,
            method: request.method,
            subject,
            query,
            sent,
            wants_text,
        })
    }
}

impl Call {
    pub(super) fn app(&self) -> &App {
        self.state.app()
    }

    pub(super) fn domain(&self) -> Result<Option<String>> {
        Ok(self.query.text("domain")?.map(|domain| self.host(domain)))
    }

    pub(super) fn host(&self, domain: String) -> String {
        if domain == "DEFAULT" {
            self.app().public_url().host().into()
        } else {
            domain
        }
    }

    pub(super) fn address(&self, code: &str) -> Result<LinkAddress> {
        Ok(LinkAddress {
            domain: self.domain()?,
            code: code.into(),
        })
    }

    /// A size below 1 asks for everything, and gets the `most` on each page.
    pub(super) fn paging(&self, usual: usize, most: usize) -> Result<Paging> {
        let size = self
            .query
            .number("itemsPerPage")?
            .map_or(usual, |size| if size < 1 { most } else { size as usize });
        let number = self
            .query
            .number("page")?
            .unwrap_or(1)
            .clamp(1, i32::MAX.into());
        Ok(Paging {
            number: number as usize,
            size: size.min(most),
        })
    }

    /// The meaning of `orderBy`'s field, and whether it is ascending.
    pub(super) fn order<T: Copy>(&self, fields: &[(&str, T)]) -> Result<Option<(T, bool)>> {
        let Some(text) = self.query.text("orderBy")? else {
            return Ok(None);
        };
        let (name, direction) = text.split_once('-').unwrap_or((&text, "ASC"));
        let (_, field) = fields
            .iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| {
                Invalid::new(
                    "orderBy",
                    Refusal::UnknownOrder {
                        choices: Vec::from_iter(fields.iter().map(|(name, _)| *name)).join(", "),
                    },
                )
            })?;
        Ok(Some((*field, !direction.eq_ignore_ascii_case("DESC"))))
    }
}

impl Paging {
    pub(super) fn offset(&self) -> usize {
        (self.number - 1) * self.size
    }

    pub(super) fn cut<T>(&self, all: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        all.into_iter().skip(self.offset()).take(self.size)
    }

    pub(super) fn show(&self, entries: Vec<Value>, total: usize) -> Value {
        let pagination = json!({
            "currentPage": self.number,
            "pagesCount": total.div_ceil(self.size).max(1),
            "itemsPerPage": self.size,
            "itemsInCurrentPage": entries.len(),
            "totalItems": total,
        });
        Value::from_iter([("data", entries.into()), ("pagination", pagination)])
    }
}
