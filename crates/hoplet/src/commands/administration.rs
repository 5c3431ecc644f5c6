//! `domain`, `block`, `report` and `audit`.

use std::fs;

use anyhow::{Context as _, Result};
use hoplet_api::{audit_log_response, block_list_response, block_response, report_list_response};
use hoplet_api_types::{DomainListResponse, DomainResponse};
use hoplet_domain::{BlockId, DomainPatch, Patch, ReportId, SitePatch, limits, with_scheme};
use hoplet_service::{MovedAddress, OwnedWorkspace, Paged, QueuedReport};
use serde_json::json;

use super::context::Context;
use super::output::{print, printable};
use super::question::ask;
use crate::cli::{BlockCommand, DomainArgs, DomainCommand, PageArgs, ReportCommand};

impl Context<'_> {
    pub(super) async fn domain(&self, command: DomainCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        let domain = match command {
            DomainCommand::Add(args) => {
                app.domains
                    .add(actor, &args.domain, self.domain_patch(&args).await?)
                    .await?
            }
            DomainCommand::Edit(args) => {
                app.domains
                    .edit(actor, &args.domain, self.domain_patch(&args).await?)
                    .await?
            }
            DomainCommand::Remove { host, move_to, yes } => {
                return self.remove_domain(&host, move_to.as_deref(), yes).await;
            }
            DomainCommand::List => return self.list_domains().await,
        };
        let url = domain.url.to_string();
        self.show(&DomainResponse::from(domain), url)
    }

    async fn domain_patch(&self, args: &DomainArgs) -> Result<DomainPatch> {
        let workspaces = match &args.give_to {
            None => Patch::Keep,
            Some(names) if *names == ["all"] => Patch::Clear,
            Some(names) => Patch::Set(
                self.app
                    .accounts
                    .find_workspaces(self.actor, "--give-to", names)
                    .await?,
            ),
        };
        Ok(DomainPatch {
            workspaces,
            interstitial: Patch::set_or_keep(args.interstitial),
            site: site_patch(args)?,
        })
    }

    async fn list_domains(&self) -> Result<()> {
        let domains = self.app.domains.list_all(self.actor)?;
        let mut response = DomainListResponse::from(domains.clone());
        if !self.json {
            for (shown, domain) in response.domains.iter_mut().zip(domains) {
                if let Some(ids) = domain.workspaces {
                    let workspaces = self.app.accounts.workspaces_by_id(self.actor, &ids).await?;
                    shown.workspaces = Some(workspaces.iter().map(OwnedWorkspace::label).collect());
                }
            }
        }
        let columns = [
            ("URL", "/url"),
            ("ONLY FOR", "/workspaces"),
            ("INTERSTITIAL", "/interstitial"),
        ];
        self.show_list(&response, "domains", &columns)
    }

    async fn remove_domain(
        &self,
        host: &str,
        move_to: Option<&str>,
        is_confirmed: bool,
    ) -> Result<()> {
        let removal = self
            .app
            .operations
            .plan_domain_removal(self.actor, host, move_to)
            .await?;
        let url = removal.domain.url.to_string();
        if !is_confirmed {
            ask(&match &removal.target {
                Some(target) => format!(
                    "Move {} links to {}, and end every short URL of {url}?",
                    removal.links, target.url
                ),
                None if removal.links == 0 => format!("Remove {url}, which has no links?"),
                None => format!(
                    "Remove {url}? Its {} deleted links can then no longer be restored.",
                    removal.links
                ),
            })?;
        }
        let mut moved = 0;
        let tell = |address: MovedAddress| {
            moved += 1;
            eprintln!("{} is now {}", address.from, address.to);
        };
        self.app
            .operations
            .remove_domain(self.actor, removal, tell)
            .await?;
        self.show(&json!({"moved": moved}), format!("Removed {url}."))
    }

    pub(super) async fn block(&self, command: BlockCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        match command {
            BlockCommand::Add {
                kind,
                target,
                reason,
            } => {
                let block = app
                    .abuse
                    .block(actor, &kind, &target, reason.as_deref(), None)
                    .await?;
                let line = format!(
                    "Blocked {}. To undo it: hoplet block remove {}",
                    block.label, block.id.0
                );
                self.show(&block_response(block), line)
            }
            BlockCommand::List(page) => {
                let columns = [
                    ("ID", "/id"),
                    ("KIND", "/kind"),
                    ("TARGET", "/target"),
                    ("SINCE", "/createdAt"),
                    ("REASON", "/reason"),
                ];
                self.show_list(
                    &block_list_response(app.abuse.blocks(actor, &page.into()).await?),
                    "blocks",
                    &columns,
                )
            }
            BlockCommand::Remove { id } => {
                app.abuse.unblock(actor, BlockId(id)).await?;
                self.show(&json!({}), "The block is lifted.")
            }
        }
    }

    pub(super) async fn report(&self, command: ReportCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        let (id, status) = match command {
            ReportCommand::Resolve { id } => (id, "resolved"),
            ReportCommand::Dismiss { id } => (id, "dismissed"),
            ReportCommand::List { status, page } => {
                let page = app
                    .abuse
                    .reports(actor, status.as_deref(), &page.into())
                    .await?;
                return self.show_reports(page);
            }
        };
        app.abuse
            .set_report_status(actor, ReportId(id), status)
            .await?;
        self.show(
            &json!({"status": status}),
            format!("The report is {status}."),
        )
    }

    /// This is no table, as that would cut the destinations short.
    fn show_reports(&self, page: Paged<QueuedReport>) -> Result<()> {
        let policy = self.app.policy();
        if self.json || page.entries.is_empty() {
            return self.show_list(
                &report_list_response(page, &policy, self.app.now()),
                "reports",
                &[],
            );
        }
        for queued in &page.entries {
            let report = &queued.report;
            let link = queued
                .link
                .as_ref()
                .map_or("a link that is gone".into(), |link| {
                    policy.domains.short_url(&link.name)
                });
            print(format!(
                "{}  {}  {link}",
                report.id.0,
                report.reason.as_str()
            ))?;
            for destination in queued.destinations_then() {
                print(format!("    {}: {}", destination.field, destination.url))?;
            }
            for destination in queued.new_destinations() {
                print(format!(
                    "    {} since then: {}",
                    destination.field, destination.url
                ))?;
            }
            if let Some(author) = &queued.author {
                print(format!("    author: {author}"))?;
            }
            if let Some(details) = &report.details {
                print(format!(
                    "    details: {}",
                    printable(details, limits::REASON_CHARS)
                ))?;
            }
        }
        if let Some(cursor) = page.next_cursor {
            eprintln!("There are more: add --cursor {cursor}");
        }
        Ok(())
    }

    pub(super) async fn audit(&self, page: PageArgs, of_all_workspaces: bool) -> Result<()> {
        let mut page = if of_all_workspaces {
            self.app
                .accounts
                .whole_audit_log(self.actor, &page.into())
                .await?
        } else {
            self.app
                .accounts
                .audit_log(self.actor, &page.into())
                .await?
        };
        if !self.json {
            for line in &mut page.entries {
                line.entry.subject = line.readable_subject().into();
            }
        }
        let columns = [
            ("TIME (UTC)", "/time"),
            ("USER", "/email"),
            ("VIA", "/via"),
            ("KEY", "/keyName"),
            ("ACTION", "/action"),
            ("SUBJECT", "/subject"),
        ];
        self.show_list(&audit_log_response(page), "entries", &columns)
    }
}

fn site_patch(args: &DomainArgs) -> Result<SitePatch> {
    fn unless_empty<T>(
        typed: &Option<String>,
        read: impl Fn(&str) -> Result<T>,
    ) -> Result<Patch<T>> {
        match typed.as_deref() {
            None => Ok(Patch::Keep),
            Some("") => Ok(Patch::Clear),
            Some(typed) => read(typed).map(Patch::Set),
        }
    }
    let url = |typed: &str| Ok(with_scheme(typed).into_owned());
    let text = |path: &str| {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
        Ok(text.trim_start_matches('\u{FEFF}').to_owned())
    };
    let json = |path: &str| {
        serde_json::from_str(&text(path)?).with_context(|| format!("{path} is not JSON"))
    };
    Ok(SitePatch {
        root_url: unless_empty(&args.root_url, url)?,
        not_found_url: unless_empty(&args.not_found_url, url)?,
        old_service_url: unless_empty(&args.old_service_url, url)?,
        robots_txt: unless_empty(&args.robots_txt, text)?,
        apple_app_site_association: unless_empty(&args.apple_app_site_association, json)?,
        asset_links: unless_empty(&args.asset_links, json)?,
    })
}
