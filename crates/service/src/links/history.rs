//! A link's versions, and going back to one.

use hoplet_domain::{Email, Invalid, Link, LinkOptions, Refusal, RevertChoices, UserId, limits};
use jiff::Timestamp;
use serde_json::{Map, Value};

use super::edit::{Edit, ExpectedVersions};
use super::lookup::LinkAddress;
use super::room::Links;
use crate::kernel::{Actor, PageRequest, Paged, Permission, Result, parse_limit};

pub struct HistoryEntry {
    pub version: u64,
    pub action: String,
    pub time: Timestamp,
    pub user: UserId,
    pub email: Option<Email>,
    pub changes: Map<String, Value>,
}

/// What a revert would do.
pub struct RevertPreview {
    pub changes: Map<String, Value>,
    /// What would also change if the guards were dropped.
    pub kept_guards: Map<String, Value>,
    /// The short URLs that would end if the aliases were dropped.
    pub kept_aliases: Vec<String>,
}

impl Links {
    /// A deleted link has its history too.
    pub async fn history(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        page: &PageRequest,
    ) -> Result<Paged<HistoryEntry>> {
        let link = self
            .find_even_if_deleted(actor.may(Permission::ReadLinks)?, address)
            .await?;
        let limit = parse_limit(page.limit, limits::DEFAULT_PAGE_LINKS, limits::PAGE_LINKS)?;
        let newest = page.cursor.as_deref().map_or(Ok(link.version), |cursor| {
            let version = cursor
                .parse()
                .ok()
                .filter(|version| (1..=link.version).contains(version));
            version.ok_or_else(|| Invalid::new("cursor", Refusal::InvalidCursor))
        })?;
        let revisions = self
            .kernel
            .store
            .revisions(link.id, newest, limit + 1)
            .await?;
        let policy = self.kernel.policy();
        let entries = revisions.into_iter().map(|revision| HistoryEntry {
            changes: revision.before.differences(
                &revision.after,
                &policy.domains,
                link.name.domain,
            ),
            version: revision.version,
            action: revision.action,
            time: revision.created_at,
            user: revision.user,
            email: None,
        });
        let action = "create".into();
        let time = link.created_at;
        let user = link.created_by;
        let first = HistoryEntry {
            version: 1,
            action,
            time,
            user,
            email: None,
            changes: Map::new(),
        };
        let mut entries: Vec<_> = entries.chain([first]).collect();
        let next_cursor = entries.get(limit).map(|entry| entry.version.to_string());
        entries.truncate(limit);

        let users = self
            .kernel
            .store
            .users_by_id(entries.iter().map(|entry| entry.user))
            .await?;
        for entry in &mut entries {
            entry.email = users
                .iter()
                .find(|user| user.id == entry.user)
                .and_then(|user| user.email.clone());
        }
        Ok(Paged {
            entries,
            next_cursor,
        })
    }

    /// It makes a new version, so it can be undone in turn.
    pub async fn revert(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        version: u64,
        choices: RevertChoices,
        expected: ExpectedVersions<'_>,
    ) -> Result<Link> {
        let link = self
            .find(actor.may(Permission::WriteLinks)?, address)
            .await?;
        let options = self.options_at(actor, &link, version).await?;
        self.edit(
            actor,
            address,
            Edit::Revert(Box::new(options), choices),
            expected,
        )
        .await
    }

    pub async fn preview_revert(
        &self,
        actor: &Actor,
        link: &Link,
        version: u64,
        choices: RevertChoices,
    ) -> Result<RevertPreview> {
        let earlier = self.options_at(actor, link, version).await?;
        let reverted = link.options.reverted_to(earlier.clone(), choices)?;
        let with_earlier_guards = LinkOptions {
            guards: earlier.guards,
            ..reverted.clone()
        };
        let domains = &self.kernel.policy().domains;
        let kept_aliases = reverted
            .aliases
            .iter()
            .filter(|alias| !earlier.aliases.contains(alias));
        Ok(RevertPreview {
            changes: link
                .options
                .differences(&reverted, domains, link.name.domain),
            kept_guards: reverted.differences(&with_earlier_guards, domains, link.name.domain),
            kept_aliases: kept_aliases.map(|alias| domains.short_url(alias)).collect(),
        })
    }

    pub async fn options_at(
        &self,
        actor: &Actor,
        link: &Link,
        version: u64,
    ) -> Result<LinkOptions> {
        actor.may(Permission::WriteLinks)?;
        let options = match version {
            _ if version == link.version => Some(link.options.clone()),
            _ if version > link.version => None,
            _ => {
                let next = self
                    .kernel
                    .store
                    .revisions(link.id, version + 1, 1)
                    .await?
                    .pop();
                next.filter(|next| next.version == version + 1)
                    .map(|next| next.before)
            }
        };
        let oldest = link
            .version
            .saturating_sub(limits::VERSIONS_PER_LINK)
            .max(1);
        let unknown = || {
            Invalid::new(
                "version",
                Refusal::OutOfRange {
                    minimum: oldest as i64,
                    maximum: link.version as i64,
                    given: version as i64,
                },
            )
        };
        let mut options = options.ok_or_else(unknown)?;
        let policy = self.kernel.policy();
        options
            .aliases
            .retain(|alias| !policy.domains.get(alias.domain).is_removed);
        Ok(options)
    }
}
