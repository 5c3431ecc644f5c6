//! `history` and `revert`.

use anyhow::Result;
use hoplet_api::history_response;
use hoplet_domain::RevertChoices;
use hoplet_service::RevertPreview;
use serde_json::Value;

use super::context::Context;
use super::output::{print, print_json, printable};
use super::question::{ask, can_ask};
use crate::cli::{LinkArgs, PageArgs, RevertArgs};

const SHOWN_CHANGE_CHARS: usize = 200;

impl Context<'_> {
    pub(super) async fn history(&self, link: LinkArgs, page: PageArgs) -> Result<()> {
        let history = self
            .app
            .links
            .history(self.actor, &self.address_of(link.code), &page.into())
            .await?;
        if self.json {
            return print_json(&history_response(history));
        }
        for entry in history.entries {
            let user = entry
                .email
                .map_or("the administrator".into(), |email| email.to_string());
            print(format!(
                "{}  {:.0}  {} by {user}",
                entry.version, entry.time, entry.action
            ))?;
            for (field, change) in &entry.changes {
                print(format!("     {}", describe_change(field, change)))?;
            }
        }
        if let Some(cursor) = history.next_cursor {
            eprintln!("There are more: add --cursor {cursor}");
        }
        Ok(())
    }

    pub(super) async fn revert(&self, args: RevertArgs) -> Result<()> {
        let Self { app, actor, .. } = self;
        let address = self.address_of(args.link.code);
        let choices = RevertChoices {
            drop_guards: args.drop_guards,
            drop_aliases: args.drop_aliases,
        };
        let link = app.links.get(actor, &address).await?;
        show_preview(
            &app.links
                .preview_revert(actor, &link, args.version, choices)
                .await?,
        );
        // A script need not say --yes, as a revert can itself be reverted.
        if can_ask() && !args.yes {
            ask("Revert the link?")?;
        }
        let reverted = app
            .links
            .revert(
                actor,
                &address,
                args.version,
                choices,
                Some(&[link.version]),
            )
            .await?;
        self.show_link("Reverted ", reverted)
    }
}

fn show_preview(preview: &RevertPreview) {
    for (field, change) in &preview.changes {
        eprintln!("{}", describe_change(field, change));
    }
    for field in preview.kept_guards.keys() {
        eprintln!("{field} is not loosened, unless you add --drop-guards.");
    }
    for short_url in &preview.kept_aliases {
        eprintln!("{short_url} goes on working, unless you add --drop-aliases.");
    }
}

fn describe_change(field: &str, change: &Value) -> String {
    if field == "hasPassword" && change["from"] == change["to"] {
        return "password: changed".into();
    }
    let side = |name: &str| printable(&change[name].to_string(), SHOWN_CHANGE_CHARS);
    format!("{field}: {} -> {}", side("from"), side("to"))
}
