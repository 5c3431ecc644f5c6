//! `shorten`, `list` and `delete`.

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};
use hoplet_domain::{Link, LinkChanges, LinkDraft, with_scheme};
use hoplet_service::{LinkAddress, ListRequest, Service};
use hoplet_web::{LinkListResponse, LinkResponse};
use jiff::Timestamp;
use jiff::civil::Date;
use percent_encoding::percent_decode_str;

use super::{ACTOR, print, print_json};
use crate::cli::{LinkArgs, ListArgs, ShortenArgs};

const SHOWN_URL_CHARS: usize = 60;

pub(super) async fn shorten(service: &Service, args: ShortenArgs) -> Result<()> {
    let url = with_scheme(&args.url);
    let options = LinkChanges {
        url: Some(Some(url.to_string())),
        title: Some(args.title),
        tags: Some(Some(args.tags)),
        expires_at: Some(args.expires.map(|when| parse_expiry(&when, service.now())).transpose()?),
        tracking: Some(args.tracking),
        ..LinkChanges::default()
    };
    let draft = LinkDraft {
        domain: None,
        alias: args.alias,
        code_style: args.code_style,
        reuse: args.reuse,
        options,
    };
    let link = service.create_links(ACTOR, vec![Ok(draft)]).await?.pop().context("no link was made")??.link;
    if url != args.url.trim() {
        eprintln!("The destination is {}", link.options.url);
    }
    if args.json { print_link(service, link) } else { print(service.public_url().short_url(&link.name.code)) }
}

pub(super) async fn list(service: &Service, args: ListArgs) -> Result<()> {
    let ListArgs { search: q, tag, deleted, sort, limit, cursor, json } = args;
    let page = service
        .list_links(ACTOR, &ListRequest { q, tag, domain: None, deleted, sort, limit, cursor })
        .await?;
    if json {
        return print_json(&LinkListResponse::new(page, service.public_url(), service.now()));
    }
    if page.links.is_empty() {
        eprintln!("No links.");
        return Ok(());
    }
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(["CODE", "CLICKS", "CREATED", "STATE", "DESTINATION"]);
    for link in &page.links {
        table.add_row([
            link.name.code.to_string(),
            link.clicks.to_string(),
            link.created_at.strftime("%Y-%m-%d").to_string(),
            link.state(service.now()).as_str().into(),
            shortened(link.options.url.as_str()),
        ]);
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.column_mut(1).into_iter().for_each(|clicks| clicks.set_cell_alignment(CellAlignment::Right));
    print(table.trim_fmt())?;
    if let Some(cursor) = page.next_cursor {
        eprintln!("There are more: add --cursor {cursor}");
    }
    Ok(())
}

pub(super) async fn delete(service: &Service, args: LinkArgs) -> Result<()> {
    let link =
        service.delete_link(ACTOR, &LinkAddress { domain: None, code: code_of(service, args.code) }).await?;
    if args.json {
        return print_link(service, link);
    }
    print(format!("Deleted {}", service.public_url().short_url(&link.name.code)))
}

/// Takes a code, or a short URL as `shorten` printed it.
pub(super) fn code_of(service: &Service, typed: String) -> String {
    let encoded = typed.strip_prefix(&format!("{}/", service.public_url()));
    encoded.map(|code| percent_decode_str(code).decode_utf8_lossy().into_owned()).unwrap_or(typed)
}

fn print_link(service: &Service, link: Link) -> Result<()> {
    print_json(&LinkResponse::new(link, service.public_url(), service.now()))
}

fn parse_expiry(when: &str, now: Timestamp) -> Result<Timestamp> {
    let day = || when.parse::<Date>().ok().filter(|day| day.to_string() == when)?.in_tz("UTC").ok();
    let after_duration = || now.checked_add(humantime::parse_duration(when).ok()?).ok();
    when.parse().ok().or_else(|| day().map(|day| day.timestamp())).or_else(after_duration).with_context(|| {
        format!("--expires: {when:?} is not a time such as 2030-01-31T12:00:00Z, a date, or a duration such as 7d")
    })
}

/// Destinations are ASCII, so any byte is a place to cut.
fn shortened(url: &str) -> String {
    url.get(..SHOWN_URL_CHARS)
        .filter(|start| *start != url)
        .map_or_else(|| url.into(), |start| format!("{start}…"))
}
