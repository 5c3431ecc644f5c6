//! Whether each row's addresses now lead to its destination.

use hoplet_api_types::{Fate, RowReport};
use hoplet_domain::{Link, LinkState, Name, best_match};
use hoplet_store::Holder;

use super::check::{Arrival, Checked};
use super::state::Import;
use crate::kernel::Result;

impl Import<'_> {
    pub(super) async fn verify(&self, mut rows: Vec<Checked>) -> Result<Vec<RowReport>> {
        let (store, arrivals) = (
            &self.transfer.kernel.store,
            Vec::from_iter(rows.iter().flat_map(|row| &row.arrival)),
        );
        let holders = store
            .holders_of(&Vec::from_iter(
                arrivals
                    .iter()
                    .flat_map(|arrival| &arrival.names)
                    .map(Name::key),
            ))
            .await?;
        let nameless = arrivals.iter().filter(|arrival| arrival.names.is_empty());
        let twins = store
            .links_by_digest(&Vec::from_iter(
                nameless.filter_map(|arrival| arrival.link.reuse_digest()),
            ))
            .await?;

        for row in &mut rows {
            let Some(Arrival {
                link: wanted,
                names,
                has_lost_a_name,
                ..
            }) = row.arrival.take().map(|arrival| *arrival)
            else {
                row.report.fate = if row.report.fate == Fate::Skipped {
                    Fate::Skipped
                } else {
                    Fate::Wrong
                };
                continue;
            };
            let reached = |name: &Name| {
                let holder = best_match(holders.get(&name.key())?, &name.code, Holder::name)?;
                holder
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
                    twin.map_or("it".into(), |twin| self.short_url(&twin.name)),
                    twin,
                ));
            }
            row.report.reason.take_if(|_| !has_lost_a_name);
            for (address, link) in &found {
                self.fault(&wanted, *link)
                    .into_iter()
                    .for_each(|fault| row.note(format!("{address} {fault}")));
            }
            row.report.fate = if row.report.reason.is_some() {
                Fate::Wrong
            } else {
                Fate::Verified
            };
            row.report.short_url = found
                .into_iter()
                .find_map(|(address, link)| link.map(|_| address));
        }
        Ok(rows.into_iter().map(|row| row.report).collect())
    }

    fn fault(&self, wanted: &Link, found: Option<&Link>) -> Option<String> {
        let state = |link: &Link| link.state(&self.checker.hosts.policy, self.checker.now);
        let Some(link) = found else {
            return (state(wanted) != LinkState::Deleted)
                .then(|| "is not a link of this workspace".into());
        };
        match (state(wanted), state(link)) {
            _ if link.options.url != wanted.options.url => {
                Some(format!("leads to {}", link.options.url))
            }
            (LinkState::Active, LinkState::Active) => {
                match (wanted.is_closed(), link.is_closed()) {
                    (true, false) => Some("is open, though the file has it protected".into()),
                    (false, true) => Some("is private or has a password".into()),
                    _ => None,
                }
            }
            (_, LinkState::Blocked) | (LinkState::Active, _) => {
                Some(format!("is {}", state(link).as_str().replace('_', " ")))
            }
            (closed, LinkState::Active) => Some(format!(
                "is open, though the file has it {}",
                closed.as_str().replace('_', " ")
            )),
            _ => None,
        }
    }
}
