//! Removing members, deleting users and workspaces, and moving links.

use anyhow::Result;
use hoplet_api_types::{LinkListResponse, LinkResponse};
use hoplet_domain::{Email, User};
use hoplet_service::{Account, Actor, Belongings, BulkSelection};
use serde_json::json;

use super::context::Context;
use super::output::printable;
use super::question::ask;

const SHOWN_NAME_CHARS: usize = 100;

impl Context<'_> {
    pub(super) async fn remove_member(&self, email: &str, heir: Option<&str>) -> Result<()> {
        let handover = &self.app.handover;
        let member = Account::Email(email);
        let (_, owned) = handover.belongings(self.actor, member).await?;
        handover
            .remove_member(self.actor, member, heir.map(Account::Email))
            .await?;
        eprintln!("They had {}.", describe(&owned));
        self.show(&json!({}), "The member is removed.")
    }

    pub(super) async fn delete_user(
        &self,
        email: &str,
        heir: Option<&str>,
        is_confirmed: bool,
    ) -> Result<()> {
        let erasure = &self.app.erasure;
        let heir = heir.map(Account::Email);
        let deletion = erasure
            .plan_user_deletion(self.actor, Account::Email(email), heir)
            .await?;
        let heir = name_of(&deletion.heir);
        for membership in &deletion.memberships {
            let workspace = &membership.workspace;
            let name = printable(&workspace.name, SHOWN_NAME_CHARS);
            eprintln!(
                "In {name} ({}) they have {}.",
                workspace.id.0,
                describe(&membership.belongings)
            );
        }
        eprintln!(
            "Their links go on working, and pass to {heir} or to an owner of their workspace."
        );
        if !is_confirmed {
            ask(&format!("Delete {email}? This cannot be undone."))?;
        }
        erasure.delete_user(self.actor, deletion).await?;
        self.show(&json!({}), "The user is deleted.")
    }

    pub(super) async fn delete_workspace(
        &self,
        name: Option<&str>,
        is_confirmed: bool,
    ) -> Result<()> {
        let actor = match name {
            Some(name) => self.actor_in(name).await?,
            None => *self.actor,
        };
        let workspace = self.app.erasure.plan_workspace_deletion(&actor).await?;
        if !is_confirmed {
            let name = printable(&workspace.name, SHOWN_NAME_CHARS);
            ask(&format!(
                "Delete the workspace {name}, with its keys, logs and statistics?"
            ))?;
        }
        self.app.erasure.delete_workspace(&actor).await?;
        self.show(&json!({}), "The workspace is deleted.")
    }

    pub(super) async fn move_links(&self, codes: Vec<String>, to: &str) -> Result<()> {
        let app = self.app;
        let to = app
            .accounts
            .identify(&self.actor_in(to).await?)
            .await?
            .workspace
            .id;
        let addresses = codes
            .into_iter()
            .map(|code| app.links.address_of(code, None));
        let selection = BulkSelection::Listed(addresses.collect());
        let moved = app
            .handover
            .move_links(self.actor, selection, to, None)
            .await?;
        let respond = |link| LinkResponse::new(link, &app.policy(), app.now());
        let links = Vec::from_iter(moved.into_iter().map(respond));
        let lines = Vec::from_iter(links.iter().map(|link| format!("Moved {}", link.short_url)));
        self.show(
            &LinkListResponse {
                links,
                next_cursor: None,
            },
            lines.join("\n"),
        )
    }

    async fn actor_in(&self, workspace: &str) -> Result<Actor> {
        Ok(self
            .app
            .accounts
            .actor_for_command(self.user, Some(workspace))
            .await?)
    }
}

fn name_of(user: &User) -> String {
    user.email
        .as_ref()
        .map_or("the built-in administrator".into(), Email::to_string)
}

fn describe(owned: &Belongings) -> String {
    let counts = [
        (owned.links as usize, "link"),
        (owned.shares.len(), "share"),
        (owned.webhooks.len(), "webhook"),
        (owned.keys, "key"),
    ];
    let plural = |count| if count == 1 { "" } else { "s" };
    counts
        .map(|(count, noun)| format!("{count} {noun}{}", plural(count)))
        .join(", ")
}
