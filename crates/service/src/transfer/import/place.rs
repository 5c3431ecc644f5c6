//! Storing one commit's rows, or rehearsing that.

use std::collections::{BTreeMap, HashMap};

use hoplet_api_types::{Fate, RowOutcome};
use hoplet_domain::{CodeStyle, ImportNote, Link, LinkId, Name, is_reserved, random_code};
use hoplet_formats::Layout;
use hoplet_store::{Lock, Twin};
use serde_json::json;

use super::check::{CheckedLink, CheckedRow};
use super::hashing::hash;
use super::names::{NameStatus, Names, TakenName};
use super::request::ImportMode;
use super::state::Import;
use crate::kernel::Error;
use crate::kernel::{Result, Transaction};
use crate::links::Quotas;

#[derive(Default)]
struct Commit {
    names: Names,
    /// A row without an address finds here the link that has the same destination and options.
    twins: HashMap<[u8; 32], (LinkId, Name)>,
    quotas: Quotas,
    /// These are held by stored links, or by those of this commit.
    external_ids: HashMap<String, LinkId>,
    first_id: i64,
    links: Vec<Link>,
    new_totals: Vec<(LinkId, u64, u64)>,
    later_totals: BTreeMap<LinkId, u64>,
    /// Names that get a second spelling, and so answer to their own alone.
    paired: Vec<TakenName>,
}

impl Import<'_> {
    pub(super) async fn place(&mut self, mut rows: Vec<CheckedRow>) -> Result<Vec<RowOutcome>> {
        self.screen(&mut rows).await?;
        let mut transaction = if self.mode == ImportMode::Import {
            Some(self.transfer.kernel.begin(Lock::Links).await?)
        } else {
            None
        };
        let mut commit = self.look_up(&mut rows, transaction.as_mut()).await?;
        for row in &mut rows {
            let Some(checked_link) = row.checked_link.take() else {
                continue;
            };
            match checked_link.link.name.code.as_str() {
                "" => self.place_named(&mut commit, row, *checked_link),
                _ => self.place_nameless(&mut commit, row, *checked_link).await?,
            }
        }
        match transaction {
            Some(transaction) => self.store(transaction, commit).await?,
            None => {
                for link in &commit.links {
                    let keys = link
                        .names()
                        .map(|name| hash((name.domain, &name.code)))
                        .chain(
                            link.reuse_digest()
                                .filter(|_| link.style == CodeStyle::Short)
                                .map(hash),
                        )
                        .chain(link.held_external_id().map(|id| hash(("external id", id))));
                    self.rehearsed
                        .extend(keys.map(|key| (key, hash(link.options.url.as_str()))));
                }
            }
        }
        Ok(rows.into_iter().map(|row| row.outcome).collect())
    }

    /// It also proposes a code for each row that has none.
    async fn look_up(
        &self,
        rows: &mut [CheckedRow],
        transaction: Option<&mut Transaction>,
    ) -> Result<Commit> {
        let store = &self.transfer.kernel.store;
        let mut commit = Commit::default();
        let mut keys = Vec::new();

        for CheckedLink { link, names, .. } in rows
            .iter_mut()
            .filter_map(|row| row.checked_link.as_deref_mut())
        {
            if names.is_empty() {
                link.name.code = random_code(rand::random());
                keys.push(link.name.key());
            }
            keys.extend(names.iter().map(Name::key));
        }
        let name_rows = match transaction {
            Some(transaction) => {
                commit.quotas = Quotas::load(transaction, &[*self.actor]).await?;
                commit.first_id = transaction.free_ids(None, rows.len()).await?.0;
                let mut name_rows = transaction.name_rows(&keys).await?;
                store
                    .add_links_of_aliases(&mut name_rows)
                    .await
                    .map(|()| name_rows)?
            }
            None => store.name_rows_of(&keys).await?,
        };
        commit.names.add_name_rows(name_rows);

        let links = rows.iter().filter_map(|row| row.checked_link.as_deref());
        let external_ids =
            Vec::from_iter(links.filter_map(|checked_link| checked_link.link.held_external_id()));
        commit.external_ids = store
            .links_by_external_id(self.workspace, &external_ids)
            .await?;
        let nameless = rows
            .iter()
            .filter_map(|row| row.checked_link.as_deref())
            .filter(|checked_link| checked_link.names.is_empty());
        let wanted =
            Vec::from_iter(nameless.filter_map(|checked_link| Twin::of(&checked_link.link)));
        commit.twins = store
            .twins(&wanted)
            .await?
            .into_iter()
            .map(|(digest, link)| (digest, (link.id, link.name)))
            .collect();
        Ok(commit)
    }

    fn place_named(
        &self,
        commit: &mut Commit,
        row: &mut CheckedRow,
        mut checked_link: CheckedLink,
    ) {
        let mut free = Vec::new();
        let mut present = None;
        let url = &checked_link.link.options.url;
        for mut name in std::mem::take(&mut checked_link.names) {
            if let Some(destination) = self.rehearsed.get(&hash((name.domain, &name.code))) {
                commit.names.add(&name, &checked_link.link, *destination);
            }
            match commit.names.status(&name, self.workspace, url) {
                NameStatus::Present(held) => {
                    present.get_or_insert(held);
                }
                NameStatus::Taken(note) => {
                    checked_link.has_lost_a_name = true;
                    row.note(note(self.short_url(&name)));
                }
                NameStatus::Free(other) => {
                    name.any_case &= commit.names.is_unused(&name)
                        && free
                            .iter()
                            .all(|(earlier, _): &(Name, _)| earlier.key() != name.key());
                    free.push((name, other));
                }
            }
        }
        if let Some(held) = present {
            for (name, _) in free.iter() {
                row.note(ImportNote::AliasNotAdded {
                    address: self.short_url(name),
                });
            }
            let is_too_open = checked_link.link.is_closed() && !held.is_closed;
            if is_too_open {
                row.note(ImportNote::AlreadyOpen);
            }
            checked_link.has_lost_a_name |= is_too_open || !free.is_empty();
            return self.found(commit, row, &checked_link, (held.link, &held.name));
        }
        let (names, others): (Vec<_>, Vec<_>) = free.into_iter().unzip();
        let Some((own, further)) = names.split_first() else {
            row.outcome.fate = Fate::Taken;
            return;
        };
        checked_link.link.name = own.clone();
        checked_link.link.options.aliases = further.into();
        if self.add(commit, row, checked_link) {
            for other in others.into_iter().flatten() {
                row.note(ImportNote::DiffersInCase {
                    address: self.short_url(&other.name),
                });
                commit.paired.push(other);
            }
        }
    }

    async fn place_nameless(
        &self,
        commit: &mut Commit,
        row: &mut CheckedRow,
        mut checked_link: CheckedLink,
    ) -> Result<()> {
        let store = &self.transfer.kernel.store;
        let digest = checked_link.link.reuse_digest().unwrap_or_default();
        let rehearsed = self
            .rehearsed
            .contains_key(&hash(digest))
            .then(|| (LinkId(0), checked_link.link.name.clone()));
        if let Some((link, name)) = commit.twins.get(&digest).cloned().or(rehearsed) {
            self.found(commit, row, &checked_link, (link, &name));
        } else if let Some(id) = checked_link
            .link
            .held_external_id()
            .filter(|id| self.is_external_id_taken(commit, id))
        {
            // Without its id, the link would not be recognised when the file is imported again.
            row.refuse(Fate::Taken, &Error::ExternalIdTaken(id.into()));
        } else {
            while !commit.names.is_unused(&checked_link.link.name)
                || is_reserved(
                    checked_link.link.name.code.as_str(),
                    checked_link.link.name.domain,
                )
            {
                checked_link.link.name.code = random_code(rand::random());
                commit
                    .names
                    .add_name_rows(store.name_rows_of(&[checked_link.link.name.key()]).await?);
            }
            if self.add(commit, row, checked_link) {
                commit.twins.extend(
                    commit
                        .links
                        .last()
                        .map(|link| (digest, (link.id, link.name.clone()))),
                );
            }
        }
        // The real run would draw another code.
        row.outcome
            .short_url
            .take_if(|_| self.mode == ImportMode::DryRun);
        Ok(())
    }

    /// Returns whether the quota had room for it.
    fn add(
        &self,
        commit: &mut Commit,
        row: &mut CheckedRow,
        CheckedLink {
            mut link,
            has_totals,
            has_lost_a_name,
            ..
        }: CheckedLink,
    ) -> bool {
        if self.mode == ImportMode::Import
            && let Err(refusal) = commit.quotas.charge(self.actor, self.checker.now)
        {
            row.refuse(Fate::Refused, &refusal);
            return false;
        }
        link.id = LinkId(commit.first_id + commit.links.len() as i64);
        if let Some(id) = link.held_external_id().map(String::from) {
            if self.is_external_id_taken(commit, &id) {
                link.options.annotations.external_id = None;
                row.note(ImportNote::ExternalIdTaken { id });
            } else {
                commit.external_ids.insert(id, link.id);
            }
        }
        for name in link.names() {
            commit
                .names
                .add(name, &link, hash(link.options.url.as_str()));
        }
        row.outcome.fate = if has_lost_a_name {
            Fate::Partly
        } else {
            Fate::Imported
        };
        row.outcome.short_url = Some(self.short_url(&link.name));
        if has_totals {
            commit.new_totals.push((link.id, link.clicks, link.bots));
        }
        commit.links.push(link);
        true
    }

    fn is_external_id_taken(&self, commit: &Commit, id: &str) -> bool {
        commit.external_ids.contains_key(id)
            || self.rehearsed.contains_key(&hash(("external id", id)))
    }

    fn found(
        &self,
        commit: &mut Commit,
        row: &mut CheckedRow,
        checked_link: &CheckedLink,
        (link, name): (LinkId, &Name),
    ) {
        row.outcome.fate = if checked_link.has_lost_a_name {
            Fate::Partly
        } else {
            Fate::Present
        };
        row.outcome.short_url = Some(self.short_url(name));
        if !checked_link.has_lost_a_name {
            row.outcome.notes.clear();
        }
        // Our own file's total may hold the very clicks that were counted here.
        if checked_link.has_totals && self.layout != Layout::Hoplet {
            commit.later_totals.insert(link, checked_link.link.clicks);
        }
    }

    async fn store(&self, mut transaction: Transaction, commit: Commit) -> Result<()> {
        let Commit {
            links,
            new_totals,
            later_totals,
            paired,
            quotas,
            ..
        } = commit;
        // The totals commit first. If the links then fail, nothing will ever ask for those ids.
        let (totals, inserted) = tokio::join!(
            self.transfer.kernel.clicks.import_totals(new_totals),
            transaction.insert_links(&links)
        );
        totals.and(inserted)?;
        for held in paired {
            transaction.require_exact_case(&held.name).await?;
        }
        transaction.note_for_undo(self.actor, &links, self.transfer.kernel.now());
        quotas.store(&mut transaction).await?;
        let subject = match &links[..] {
            [] => None,
            [link] => Some(self.short_url(&link.name)),
            _ => Some(format!("{} links", links.len())),
        };
        if let Some(subject) = subject {
            transaction.audit(
                self.actor,
                "link.import",
                subject,
                json!({"layout": self.layout.as_str()}),
            );
        }
        transaction.commit().await?;
        metrics::counter!("hoplet_links_created_total").increment(links.len() as u64);
        Ok(self
            .transfer
            .kernel
            .clicks
            .raise_imported_totals(later_totals)
            .await?)
    }

    pub(super) fn short_url(&self, name: &Name) -> String {
        self.checker.hosts.policy.domains.short_url(name)
    }
}
