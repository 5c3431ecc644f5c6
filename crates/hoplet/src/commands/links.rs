//! `shorten`, `list` and `delete`.

use std::io::stdin;

use anyhow::{Context as _, Result};
use hoplet_domain::{GuardChanges, Link, LinkChanges, LinkDraft, NewPassword, with_scheme};
use hoplet_service::{LinkAddress, ListRequest};
use hoplet_web::{LinkListResponse, LinkResponse};
use jiff::Timestamp;
use jiff::civil::Date;

use super::Context;
use crate::cli::{LinkArgs, ListArgs, ShortenArgs};

impl Context<'_> {
    pub(super) async fn shorten(&self, args: ShortenArgs) -> Result<()> {
        let url = with_scheme(&args.url);
        let password = args.password_stdin.then(|| stdin().lines().next().unwrap_or(Ok(String::new())));
        let guards = GuardChanges {
            visibility: (args.private || !args.allowed_users.is_empty()).then(|| Some("private".into())),
            allowed_users: Some(Some(args.allowed_users)),
            password: Some(
                password.transpose().context("--password-stdin")?.as_deref().map(NewPassword::typed),
            ),
            max_clicks: Some(args.max_clicks),
            confirm: Some(Some(args.confirm)),
        };
        let options = LinkChanges {
            url: Some(Some(url.to_string())),
            title: Some(args.title),
            tags: Some(Some(args.tags)),
            expires_at: Some(args.expires.map(|when| parse_expiry(&when, self.service.now())).transpose()?),
            tracking: Some(args.tracking),
            interstitial: Some(Some(args.interstitial)),
            guards,
            ..LinkChanges::default()
        };
        let draft = LinkDraft {
            domain: args.domain,
            alias: args.alias,
            code_style: args.code_style,
            reuse: args.reuse,
            options,
        };
        let link = self
            .service
            .create_links(self.actor, vec![Ok(draft)])
            .await?
            .pop()
            .context("no link was made")??
            .link;
        if url != args.url.trim() {
            eprintln!("The destination is {}", link.options.url);
        }
        self.show_link("", link)
    }

    pub(super) async fn list(&self, args: ListArgs) -> Result<()> {
        let ListArgs { search: q, tag, deleted, sort, limit, cursor } = args;
        let request = ListRequest { q, tag, domain: None, deleted, sort, limit, cursor };
        let (page, policy) = (self.service.list_links(self.actor, &request).await?, self.service.policy());
        let mut columns = vec![
            ("CODE", "/code"),
            ("CLICKS", "/clicks"),
            ("CREATED", "/createdAt"),
            ("STATE", "/state"),
            ("DESTINATION", "/url"),
        ];
        if policy.domains.all().len() > 1 {
            columns.insert(0, ("DOMAIN", "/domain"));
        }
        self.show_list(&LinkListResponse::new(page, &policy, self.service.now()), "links", &columns)
    }

    pub(super) async fn delete(&self, args: LinkArgs) -> Result<()> {
        self.show_link("Deleted ", self.service.delete_link(self.actor, &self.address_of(args.code)).await?)
    }

    /// Takes a code, or a short URL as `shorten` printed it.
    pub(super) fn address_of(&self, typed: String) -> LinkAddress {
        match self.service.policy().domains.locate_text(&typed) {
            Some((domain, code)) => {
                LinkAddress { domain: Some(domain.url.host().into()), code: code.to_string() }
            }
            None => LinkAddress { domain: None, code: typed },
        }
    }

    fn show_link(&self, before: &str, link: Link) -> Result<()> {
        let policy = self.service.policy();
        let line = format!("{before}{}", policy.domains.short_url(&link.name));
        self.show(&LinkResponse::new(link, &policy, self.service.now()), line)
    }
}

pub(super) fn parse_expiry(when: &str, now: Timestamp) -> Result<Timestamp> {
    let day = || when.parse::<Date>().ok().filter(|day| day.to_string() == when)?.in_tz("UTC").ok();
    let after_duration = || now.checked_add(humantime::parse_duration(when).ok()?).ok();
    when.parse().ok().or_else(|| day().map(|day| day.timestamp())).or_else(after_duration).with_context(|| {
        format!("--expires: {when:?} is not a time such as 2030-01-31T12:00:00Z, a date, or a duration such as 7d")
    })
}
