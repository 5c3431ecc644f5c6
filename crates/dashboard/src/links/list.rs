//! The list, with the quick way to a new link above it.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{Invalid, LinkDraft, LinkPatch, ListEdits, Patch, Refusal, limits};
use hoplet_service::{Edit, LinkPage, ListRequest, Result};
use hoplet_web::{Form, FormError};

use super::{Card, address_in, create, domain_choices};
use crate::context::{Context, FormOutcome, unknown_action};
use crate::typed;

/// The height of a sparkline's drawing, whose width is one unit for each day.
const SPARK_HEIGHT: u64 = 100;

#[derive(Template)]
#[template(path = "links/list.html")]
struct List<'a> {
    cx: &'a Context,
    new: Option<Card>,
    quick: Form<'a>,
    filters: Form<'a>,
    domains: Vec<(String, String)>,
    tags: Vec<(String, String)>,
    /// Each link comes with the two paths of its sparkline.
    links: Vec<(Card, (String, String))>,
    next_cursor: Option<String>,
    /// Why the filters were refused, if they were.
    refusal: Option<FormError>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let app = cx.app();
    let actor = cx.actor();
    let query = &cx.query;
    let request = ListRequest {
        q: query.filled("q"),
        tag: query.filled("tag"),
        domain: query.filled("domain"),
        created_by: query.filled("createdBy"),
        deleted: query.get("show") == "deleted",
        broken: query.get("show") == "broken",
        sort: query.filled("sort"),
        limit: Some(limits::DASHBOARD_PAGE_LINKS as i64),
        cursor: query.filled("cursor"),
    };
    let (page, tags) = tokio::join!(app.links.list(actor, &request), app.links.tag_names(actor));
    let (page, refusal) = match page {
        Ok(page) => (page, None),
        Err(error) => (LinkPage::default(), Some(FormError::new(error, &cx.locale))),
    };
    let trends = app.statistics.trends(actor, &page.links).await;
    let row = |link| {
        let card = Card::new(cx, link);
        let spark = trends
            .as_ref()
            .map(|trends| sparkline(&trends.of(card.link.id)))
            .unwrap_or_default();
        (card, spark)
    };
    let new = match query.filled("new") {
        Some(key) => app
            .links
            .get(actor, &address_in(&key))
            .await
            .ok()
            .map(|link| Card::new(cx, link)),
        None => None,
    };
    let mut tags = tags?;
    tags.extend(request.tag.filter(|tag| !tags.contains(tag)));
    let domain = new
        .as_ref()
        .and_then(|card| card.address.domain.clone())
        .unwrap_or_default();
    cx.show(&List {
        cx,
        quick: cx.form("create", [("domain", domain)].into_iter().collect()),
        new,
        filters: cx.form("filters", query.clone()),
        domains: domain_choices(cx)?,
        tags: tags.into_iter().map(|tag| (tag.clone(), tag)).collect(),
        links: page.links.into_iter().map(row).collect(),
        next_cursor: page.next_cursor,
        refusal,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let tags = || match typed::list(&cx.sent, "tags") {
        tags if tags.is_empty() => Err(Invalid::new("tags", Refusal::NoTagGiven)),
        tags => Ok(tags),
    };
    let (edit, message) = match cx.action() {
        "create" => {
            let options = LinkPatch {
                url: Patch::set_or_clear(typed::url(&cx.sent, "url")),
                ..LinkPatch::default()
            };
            let domain = cx.sent.filled("domain");
            let alias = cx.sent.filled("alias");
            return create(
                cx,
                LinkDraft {
                    domain,
                    alias,
                    options,
                    ..LinkDraft::default()
                },
            )
            .await;
        }
        "delete" => (Edit::Delete, "links-deleted"),
        "restore" => (Edit::Restore, "links-restored"),
        "tag" => (
            LinkPatch::from(ListEdits {
                add_tags: tags()?,
                ..ListEdits::default()
            })
            .into(),
            "links-changed",
        ),
        "untag" => (
            LinkPatch::from(ListEdits {
                remove_tags: tags()?,
                ..ListEdits::default()
            })
            .into(),
            "links-changed",
        ),
        _ => return unknown_action(),
    };
    let keys = cx.sent.all("link");
    if keys.is_empty() {
        return Err(Invalid::new("link", Refusal::NoLinkSelected).into());
    }
    let addresses: Vec<_> = keys.iter().map(|key| address_in(key)).collect();
    let mut changed = Vec::new();
    let mut failure = None;
    for (key, outcome) in keys.into_iter().zip(
        cx.app()
            .links
            .edit_many(cx.actor(), &addresses, edit)
            .await?,
    ) {
        match outcome {
            Ok(_) => changed.push(key.to_owned()),
            Err(error) => failure = Some(error),
        }
    }
    let mut text = cx.locale.count(message, changed.len() as u64);
    match failure {
        Some(error) if changed.is_empty() => return Err(error),
        Some(error) => {
            text = format!(
                "{text} {}",
                cx.locale
                    .about("others-failed", FormError::new(error, &cx.locale).text)
            )
        }
        None => {}
    }
    Ok(FormOutcome::Changed {
        text,
        restorable: if cx.action() == "delete" {
            changed
        } else {
            Vec::new()
        },
    })
}

impl List<'_> {
    fn is_filtered(&self) -> bool {
        ["q", "tag", "domain", "cursor"]
            .iter()
            .any(|name| self.cx.query.has(name))
            || !matches!(self.cx.query.get("show"), "" | "all")
    }

    fn shows_deleted(&self) -> bool {
        self.cx.query.get("show") == "deleted"
    }

    /// Returns the name of the action and its icon.
    fn removal(&self) -> (&'static str, &'static str) {
        if self.shows_deleted() {
            ("restore", "undo")
        } else {
            ("delete", "delete")
        }
    }

    /// A refusal keeps the selection.
    fn is_selected(&self, card: &Card) -> bool {
        self.cx.refusal.is_some() && self.cx.sent.all("link").contains(&card.key.as_str())
    }

    fn with_all(&self, message: &str, choices: &[(String, String)]) -> Vec<(String, String)> {
        [&[(String::new(), self.cx.locale.t(message))], choices].concat()
    }
}

/// Returns the path of the finished days, and that of the step to today.
fn sparkline(days: &[u64]) -> (String, String) {
    let most = days.iter().copied().max().unwrap_or_default().max(1);
    let point = |(day, clicks): (usize, &u64)| {
        format!("{day} {}", SPARK_HEIGHT - clicks * SPARK_HEIGHT / most)
    };
    let points = Vec::from_iter(days.iter().enumerate().map(point));
    (
        format!("M{}", points[..points.len() - 1].join(" ")),
        format!("M{}", points[points.len() - 2..].join(" ")),
    )
}
