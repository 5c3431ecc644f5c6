//! Shlink's tags.

use axum::Json;
use axum::http::StatusCode;
use hoplet_domain::{Invalid, Refusal, fold, limits};
use hoplet_service::{Error, PageRequest, Search, Tag};
use serde_json::{Value, json};

use super::call::Call;
use super::problem::{Result, ShlinkProblem};
use super::show_summary;

/// Each order comes with the place of its figure in an entry.
const ORDERS: [(&str, &str); 4] = [
    ("tag", ""),
    ("shortUrlsCount", "/shortUrlsCount"),
    ("visits", "/visitsSummary/total"),
    ("nonBotVisits", "/visitsSummary/nonBots"),
];

pub(super) async fn list(call: Call) -> Result<Json<Value>> {
    let mut tags = matching(&call).await?;
    let paging = call.paging(usize::MAX, limits::SHLINK_ENTRIES)?;
    if call
        .order(&ORDERS[..1])?
        .is_some_and(|(_, is_ascending)| !is_ascending)
    {
        tags.reverse();
    }
    Ok(Json(
        json!({"tags": paging.show(paging.cut(&tags).map(|tag| tag.name.as_str().into()).collect(), tags.len())}),
    ))
}

pub(super) async fn list_with_totals(call: Call) -> Result<Json<Value>> {
    let tags = matching(&call).await?;
    let paging = call.paging(usize::MAX, limits::SHLINK_ENTRIES)?;
    let mut entries = Vec::new();
    let (figure, is_ascending) = call.order(&ORDERS)?.unwrap_or(("", true));
    for (tag, totals) in tags
        .iter()
        .zip(call.app().links.totals_of_tags(&call.actor, &tags).await?)
    {
        entries.push(json!({"tag": tag.name, "shortUrlsCount": totals.links, "visitsSummary": show_summary(totals.clicks, totals.bots)}));
    }
    entries.sort_by_key(|entry| entry.pointer(figure).and_then(Value::as_u64));
    if !is_ascending {
        entries.reverse();
    }
    Ok(Json(
        json!({"tags": paging.show(paging.cut(entries).collect(), tags.len())}),
    ))
}

pub(super) async fn rename(call: Call) -> Result<StatusCode> {
    let old = call.sent.required("oldName")?;
    let new = call.sent.required("newName")?;
    require(&call, &old).await?;
    if fold(&old) != fold(&new) && exists(&call, &new).await? {
        return Err(ShlinkProblem::new(
            StatusCode::CONFLICT,
            "tag-conflict",
            "newName: is a tag already",
        )
        .with("oldName", old)
        .with("newName", new));
    }
    call.app()
        .links
        .replace_tag(&call.actor, &old, Some(&new))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn delete(call: Call) -> Result<StatusCode> {
    let tags = call.query.list("tags")?.unwrap_or_default();
    Invalid::check_count("tags", tags.len(), limits::PAGE_LINKS)?;
    for tag in tags {
        match call.app().links.replace_tag(&call.actor, &tag, None).await {
            Ok(_) | Err(Error::NotFound(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn require(call: &Call, tag: &str) -> Result<()> {
    let unknown = || {
        ShlinkProblem::new(
            StatusCode::NOT_FOUND,
            "tag-not-found",
            "no link has this tag",
        )
        .with("tag", tag)
    };
    exists(call, tag).await?.then_some(()).ok_or_else(unknown)
}

async fn exists(call: &Call, tag: &str) -> Result<bool> {
    Ok(call
        .app()
        .links
        .count(&call.actor, &Search::of_tag(tag))
        .await?
        > 0)
}

/// The tags come in alphabetical order.
async fn matching(call: &Call) -> Result<Vec<Tag>> {
    let term = fold(&call.query.text("searchTerm")?.unwrap_or_default());
    let mut request = PageRequest::default();
    let mut tags = Vec::new();
    for _ in 0..limits::SHLINK_ENTRIES / limits::PAGE_LINKS {
        let page = call.app().links.tags(&call.actor, &request).await?;
        tags.extend(
            page.entries
                .into_iter()
                .filter(|tag| tag.folded.contains(&term)),
        );
        request.cursor = page.next_cursor;
        if request.cursor.is_none() {
            return Ok(tags);
        }
    }
    let limit = limits::SHLINK_ENTRIES;
    Err(Invalid::new("searchTerm", Refusal::TooManyTagsToList { limit }).into())
}
