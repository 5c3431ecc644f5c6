//! Moving links to another workspace, with their history, images, clicks and conversions.

use std::collections::HashSet;
use std::sync::Arc;

use hoplet_analytics::Pipeline;
use hoplet_domain::{CardImage, Invalid, Link, LinkId, Refusal, UserId, WorkspaceId, limits};
use hoplet_store::{ClickTask, ClickTaskKind, Lock, WebhookEvent};
use serde_json::json;

use super::room::Handover;
use crate::kernel::{Actor, Error, Permission, Result, Transaction};
use crate::links::{BulkSelection, follow_tag_shares};

impl Handover {
    /// The actor must own the links' workspace, and may edit in the other. Returns the links as they are now.
    pub async fn move_links(
        self: &Arc<Self>,
        actor: &Actor,
        selection: BulkSelection,
        to: WorkspaceId,
        pipeline: Option<&Arc<Pipeline>>,
    ) -> Result<Vec<Link>> {
        actor.may(Permission::ManageAccount)?;
        let from = actor.may(Permission::ManageWorkspace)?;
        if from == to {
            return Err(Invalid::new("workspaceId", Refusal::MoveToSameWorkspace).into());
        }
        let receiver = self.actor_in(actor, to).await?;
        receiver.may(Permission::WriteLinks)?;
        let links = self
            .links
            .selected(actor, selection, limits::BATCH_LINKS)
            .await?;
        self.check_move(&links, to).await?;

        // The client may leave, and the move goes on.
        let room = self.clone();
        let actors = [*actor, receiver];
        let pipeline = pipeline.cloned();
        let moving = tokio::spawn(async move {
            let mut moved = Vec::new();
            let mut tasks = Vec::new();
            for links in links.chunks(limits::EDITS_PER_COMMIT) {
                tasks.push(room.commit_move(actors, links, &mut moved).await?);
            }
            if let Err(error) = room.move_clicks(&tasks, pipeline).await {
                tracing::warn!(%error, "the clicks of moved links will follow later");
            }
            Ok(moved)
        });
        moving.await?
    }

    async fn actor_in(&self, actor: &Actor, workspace: WorkspaceId) -> Result<Actor> {
        // The built-in administrator is at home in any workspace.
        if actor.user == UserId::ADMINISTRATOR {
            return Ok(actor.as_owner_of(self.accounts.workspace(workspace).await?.id));
        }
        let user = self.accounts.user(actor.user).await?;
        self.accounts
            .actor(&user, workspace, actor.credential)
            .await
    }

    /// Whatever can be foreseen is refused before the first link moves.
    async fn check_move(&self, links: &[Link], to: WorkspaceId) -> Result<()> {
        let store = &self.kernel.store;
        let domains = self.kernel.policy().domains.clone();
        let moving: HashSet<LinkId> = links.iter().map(|link| link.id).collect();
        let ids = Vec::from_iter(links.iter().filter_map(Link::held_external_id));
        if let Some(id) = store
            .links_by_external_id(to, &ids)
            .await?
            .into_keys()
            .next()
        {
            return Err(Error::ExternalIdTaken(id));
        }
        for link in links {
            for name in link.names() {
                domains
                    .get(name.domain)
                    .require_open_to(to, "workspaceId")?;
            }
            for button in link
                .options
                .presentation
                .page
                .iter()
                .flat_map(|page| &page.buttons)
            {
                let target = store.name_row(button.domain, &button.code).await?;
                let stays = target.and_then(|name_row| name_row.link).filter(|target| {
                    target.workspace == link.workspace
                        && target.deleted_at.is_none()
                        && !moving.contains(&target.id)
                });
                if let Some(target) = stays {
                    return Err(Error::Conflict(Refusal::ButtonLeftBehind {
                        page: domains.short_url(&link.name),
                        url: domains.short_url(&target.name),
                    }));
                }
            }
        }
        Ok(())
    }

    async fn commit_move(
        &self,
        [sender, receiver]: [Actor; 2],
        links: &[Link],
        moved: &mut Vec<Link>,
    ) -> Result<ClickTask> {
        let from = sender.may(Permission::ManageWorkspace)?;
        let to = receiver.may(Permission::WriteLinks)?;
        let domains = self.kernel.policy().domains.clone();
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let source_name = self.accounts.workspace(from).await?.name;
        let target_name = self.accounts.workspace(to).await?.name;
        let mut earlier = Vec::new();
        let mut later = Vec::new();
        for seen in links {
            let stored = transaction.link(&seen.name).await?;
            let Some(before) = stored.filter(|link| link.workspace == from) else {
                continue;
            };
            let mut after = Link {
                workspace: to,
                clicks: seen.clicks,
                bots: seen.bots,
                ..before.clone()
            };
            if let Some(id) = after.held_external_id()
                && !transaction.taken_external_ids(to, &[id]).await?.is_empty()
            {
                return Err(Error::ExternalIdTaken(id.into()));
            }
            self.copy_images(&mut transaction, &mut after).await?;
            transaction.move_link(&before, &after).await?;
            let url = domains.short_url(&after.name);
            transaction.audit(
                &sender,
                "link.move_out",
                &url,
                json!({"workspace": target_name}),
            );
            transaction.audit(
                &receiver,
                "link.move_in",
                &url,
                json!({"workspace": source_name}),
            );
            earlier.push(before);
            later.push(after);
        }
        follow_tag_shares(&mut transaction, &earlier, self.kernel.now()).await?;
        transaction
            .emit_for_links(WebhookEvent::LinkCreated, &later)
            .await?;
        let ids = later.iter().map(|link| link.id).collect();
        let task = self
            .conversions
            .add_click_task(&mut transaction, ClickTaskKind::Move, from, ids)
            .await?;
        transaction.commit().await?;
        moved.extend(later);
        Ok(task)
    }

    /// The old workspace could otherwise delete an image that the link shows.
    async fn copy_images(&self, transaction: &mut Transaction, link: &mut Link) -> Result<()> {
        let presentation = &mut link.options.presentation;
        let of_card = match presentation
            .card
            .as_mut()
            .and_then(|card| card.image.as_mut())
        {
            Some(CardImage::Uploaded(name)) => Some(name),
            _ => None,
        };
        let of_page = presentation
            .page
            .as_mut()
            .and_then(|page| page.image.as_mut());
        for name in of_card.into_iter().chain(of_page) {
            *name = self
                .images
                .copy_to(transaction, name, link.workspace)
                .await?;
        }
        Ok(())
    }

    async fn move_clicks(
        &self,
        tasks: &[ClickTask],
        pipeline: Option<Arc<Pipeline>>,
    ) -> Result<()> {
        if let Some(pipeline) = pipeline {
            pipeline.flush().await?;
        }
        let Some(first) = tasks.first() else {
            return Ok(());
        };
        // One pass over the segments does for all links.
        let all = ClickTask {
            links: tasks.iter().flat_map(|task| task.links.clone()).collect(),
            ..first.clone()
        };
        self.conversions.move_clicks(&all).await
    }
}
