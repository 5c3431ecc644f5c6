//! What each of YOURLS's actions does.

use axum::http::StatusCode;
use hoplet_domain::{Invalid, Link, LinkDraft, LinkPatch, Patch, Refusal, with_scheme};
use hoplet_service::{Actor, App, Error, LinkOrder, LinkTotals, Search};
use hoplet_web::Problem;
use serde_json::{Value, json};

use super::formats::Answer;
use crate::compatible::input::Input;

/// The release whose API this follows.
const VERSION: &str = "1.10.4";
const NOT_SIMPLE: &str = "Statistics need the format xml or json";

pub(super) async fn perform(app: &App, actor: &Actor, input: &Input) -> Result<Answer, Problem> {
    match input.text("action")?.as_deref() {
        Some("shorturl") => shorten(app, actor, input).await,
        Some(action @ ("expand" | "url-stats")) => {
            look_up(app, actor, input, action == "expand").await
        }
        Some("stats") => list(app, actor, input).await,
        Some("db-stats") => {
            let totals = app.links.totals(actor, &Search::default()).await?;
            Ok(Answer::success(
                NOT_SIMPLE,
                json!({"db-stats": show_totals(totals)}),
            ))
        }
        Some("version") => Ok(Answer::success(VERSION, json!({"version": VERSION}))),
        _ => Err(Invalid::new(
            "action",
            Refusal::unknown_choice(&[
                "shorturl",
                "expand",
                "url-stats",
                "stats",
                "db-stats",
                "version",
            ]),
        )
        .into()),
    }
}

async fn shorten(app: &App, actor: &Actor, input: &Input) -> Result<Answer, Problem> {
    let fail = |code, message: &str, fields| {
        Answer::failure(StatusCode::BAD_REQUEST, code, message, fields)
    };
    let Some(url) = input.text("url")?.map(|url| with_scheme(&url).into_owned()) else {
        return Ok(fail("error:nourl", "url: is required", json!({})));
    };
    if app.policy().domains.locate_text(&url).is_some() {
        return Ok(fail(
            "error:noloop",
            "url: is a short URL of this installation",
            json!({}),
        ));
    }
    let show = |link: &Link| {
        let row = show_row(app, link);
        let keyword = &link.name.code;
        let url = json!({"keyword": keyword, "url": row["url"], "title": row["title"], "date": row["timestamp"], "ip": "", "clicks": link.clicks});
        json!({"shorturl": row["shorturl"], "title": row["title"], "url": url, "status": "success", "code": "", "errorCode": ""})
    };
    if let Some(link) = app
        .links
        .oldest_to(actor, &url, |link| link.options.guards.is_empty())
        .await?
    {
        let simple = short_url(app, &link);
        let mut answer = fail(
            "error:url",
            &format!("{url} already exists in database (short URL: {simple})"),
            show(&link),
        );
        answer.simple = simple;
        return Ok(answer);
    }
    let options = LinkPatch {
        url: Patch::Set(url),
        title: Patch::set_or_clear(input.text("title")?),
        ..LinkPatch::default()
    };
    let link = app
        .links
        .create(
            actor,
            LinkDraft {
                alias: input.text("keyword")?,
                options,
                ..LinkDraft::default()
            },
        )
        .await?
        .link;
    let mut fields = show(&link);
    fields["message"] = format!("{} added to database", link.options.url).into();
    Ok(Answer::success(&short_url(app, &link), fields))
}

async fn look_up(
    app: &App,
    actor: &Actor,
    input: &Input,
    expands: bool,
) -> Result<Answer, Problem> {
    let address = app
        .links
        .address_of(input.text("shorturl")?.unwrap_or_default(), None);
    let found = if expands {
        app.links.expand(actor, &address).await
    } else {
        app.links.get(actor, &address).await
    };
    match found {
        Ok(link) if expands => {
            let url = link.options.url.as_str();
            let short_url = short_url(app, &link);
            let title = link.title().unwrap_or_default();
            Ok(Answer::success(
                url,
                json!({"keyword": address.code, "shorturl": short_url, "longurl": url, "title": title}),
            ))
        }
        Ok(link) => Ok(Answer::success(
            NOT_SIMPLE,
            json!({"link": show_row(app, &link)}),
        )),
        Err(Error::LinkNotFound(_) | Error::LinkDeleted(_)) => Ok(Answer::failure(
            StatusCode::NOT_FOUND,
            "error:notfound",
            "Error: short URL not found",
            json!({"keyword": address.code}),
        )),
        Err(error) => Err(error.into()),
    }
}

async fn list(app: &App, actor: &Actor, input: &Input) -> Result<Answer, Problem> {
    let count = |name| {
        input
            .number(name)
            .map(|number| number.unwrap_or(0).max(0).unsigned_abs())
    };
    let everything = Search::default();
    let start = count("start")?;
    let limit = count("limit")?;
    let totals = app.links.totals(actor, &everything).await?;
    let (order, start) = match input.text("filter")?.as_deref() {
        Some("bottom") => ((LinkOrder::Clicks, true), start),
        Some("last") => ((LinkOrder::Created, false), start),
        // Generated codes are scrambled, so a run of them from anywhere is a fair sample.
        Some("rand" | "random") => (
            (LinkOrder::Code, true),
            app.now().as_microsecond().unsigned_abs() % (totals.links.saturating_sub(limit) + 1),
        ),
        _ => ((LinkOrder::Clicks, false), start),
    };
    let mut fields = json!({"stats": show_totals(totals)});
    for (index, link) in app
        .links
        .numbered_page(actor, &everything, order, start, limit as usize)
        .await?
        .iter()
        .enumerate()
    {
        fields["links"][format!("link_{}", index + 1)] = show_row(app, link);
    }
    Ok(Answer::success(NOT_SIMPLE, fields))
}

fn show_row(app: &App, link: &Link) -> Value {
    json!({
        "shorturl": short_url(app, link),
        "url": link.options.url,
        "title": link.title().unwrap_or_default(),
        "timestamp": link.created_at.strftime("%F %T").to_string(),
        "ip": "",
        "clicks": link.clicks,
    })
}

fn show_totals(totals: LinkTotals) -> Value {
    json!({"total_links": totals.links, "total_clicks": totals.clicks})
}

fn short_url(app: &App, link: &Link) -> String {
    app.policy().domains.short_url(&link.name)
}
