//! Whether each row's addresses now lead to its destination.

use hoplet_api_types::{Fate, RowOutcome};
use hoplet_domain::{ImportNote, Link, LinkState, Name, best_match};
use hoplet_store::{NameRow, Twin};

use super::check::{CheckedLink, CheckedRow};
use super::state::Import;
use crate::kernel::Result;

impl Import<'_> {
    pub(super) async fn verify(&self, mut rows: Vec<CheckedRow>) -> Result<Vec<RowOutcome>> {
        let store = &self.transfer.kernel.store;
        let checked_links = Vec::from_iter(rows.iter().flat_map(|row| &row.checked_link));
        let name_rows = store
            .name_rows_of(&Vec::from_iter(
                checked_links
                    .iter()
                    .flat_map(|checked_link| &checked_link.names)
                    .map(Name::key),
            ))
            .await?;
        let nameless = checked_links
            .iter()
            .filter(|checked_link| checked_link.names.is_empty());
        let twins = store
            .twins(&Vec::from_iter(
                nameless.filter_map(|checked_link| Twin::of(&checked_link.link)),
            ))
            .await?;

        for row in &mut rows {
            let Some(CheckedLink {
                link: wanted,
                names,
                has_lost_a_name,
                ..
            }) = row.checked_link.take().map(|checked_link| *checked_link)
            else {
                row.outcome.fate = if row.outcome.fate == Fate::Skipped {
                    Fate::Skipped
                } else {
                    Fate::Wrong
                };
                continue;
            };
            let reached = |name: &Name| {
                let name_row = best_match(name_rows.get(&name.key())?, &name.code, NameRow::name)?;
                name_row
                    .link
                    .as_deref()
                    .filter(|link| link.workspace == self.workspace)
            };
            let mut found = Vec::from_iter(
                names
                    .iter()
                    .map(|name| (self.short_url(name), reached(name))),
            );
            if found.is_empty() {
                let twin = wanted.reuse_digest().and_then(|digest| twins.get(&digest));
                found.push((
                    twin.map_or(wanted.options.url.to_string(), |twin| {
                        self.short_url(&twin.name)
                    }),
                    twin,
                ));
            }
            if !has_lost_a_name {
                row.outcome.notes.clear();
            }
            for (address, link) in &found {
                if let Some(fault) = self.fault(address.clone(), &wanted, *link) {
                    row.note(fault);
                }
            }
            row.outcome.fate = if row.outcome.notes.is_empty() {
                Fate::Verified
            } else {
                Fate::Wrong
            };
            row.outcome.short_url = found
                .into_iter()
                .find_map(|(address, link)| link.map(|_| address));
        }
        Ok(rows.into_iter().map(|row| row.outcome).collect())
    }

    fn fault(&self, address: String, wanted: &Link, found: Option<&Link>) -> Option<ImportNote> {
        let words = |state: LinkState| state.as_str().replace('_', " ");
        let state = |link: &Link| link.state(&self.checker.hosts.policy, self.checker.now);
        let Some(link) = found else {
            return (state(wanted) != LinkState::Deleted)
                .then_some(ImportNote::NotALink { address });
        };
        match (state(wanted), state(link)) {
            _ if link.options.url != wanted.options.url => Some(ImportNote::LeadsElsewhere {
                address,
                url: link.options.url.to_string(),
            }),
            (LinkState::Active, LinkState::Active) => {
                match (wanted.is_closed(), link.is_closed()) {
                    (true, false) => Some(ImportNote::Unprotected { address }),
                    (false, true) => Some(ImportNote::Protected { address }),
                    _ => None,
                }
            }
            (_, LinkState::Blocked) | (LinkState::Active, _) => Some(ImportNote::NotActive {
                address,
                state: words(state(link)),
            }),
            (closed, LinkState::Active) => Some(ImportNote::StillActive {
                address,
                state: words(closed),
            }),
            _ => None,
        }
    }
}
