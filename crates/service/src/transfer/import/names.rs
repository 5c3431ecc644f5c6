//! Who has the names that one commit's rows want.

use std::collections::HashMap;

use hoplet_domain::{Destination, ImportNote, Link, LinkId, Name, NameKey, WorkspaceId};
use hoplet_store::NameRow;

use super::hashing::hash;

#[derive(Default)]
pub(super) struct Names(HashMap<NameKey, Vec<TakenName>>);

#[derive(Clone)]
pub(super) struct TakenName {
    pub name: Name,
    pub link: LinkId,
    workspace: WorkspaceId,
    /// A hash of where it leads. `None` for a name that only stays taken.
    destination: Option<u64>,
    pub is_closed: bool,
}

pub(super) enum NameStatus {
    /// It holds any other spelling in the workspace that would have caught this one's visitors.
    Free(Option<TakenName>),
    /// It leads to the same place already.
    Present(TakenName),
    /// It holds the note for the name's short URL.
    Taken(fn(String) -> ImportNote),
}

impl Names {
    pub(super) fn add_name_rows(&mut self, name_rows: HashMap<NameKey, Vec<NameRow>>) {
        for NameRow {
            name,
            id,
            workspace,
            link,
            ..
        } in name_rows.into_values().flatten()
        {
            let destination = link.as_ref().map(|link| hash(link.options.url.as_str()));
            let is_closed = link.as_deref().is_none_or(Link::is_closed);
            self.0.entry(name.key()).or_default().push(TakenName {
                name,
                link: id,
                workspace,
                destination,
                is_closed,
            });
        }
    }

    pub(super) fn add(&mut self, name: &Name, link: &Link, destination: u64) {
        let held = TakenName {
            name: name.clone(),
            link: link.id,
            workspace: link.workspace,
            destination: Some(destination),
            is_closed: link.is_closed(),
        };
        self.0.entry(name.key()).or_default().push(held);
    }

    pub(super) fn is_unused(&self, name: &Name) -> bool {
        !self.0.contains_key(&name.key())
    }

    pub(super) fn status(
        &self,
        name: &Name,
        workspace: WorkspaceId,
        url: &Destination,
    ) -> NameStatus {
        let spellings = self.0.get(&name.key()).map_or(&[][..], Vec::as_slice);
        let exact = spellings.iter().find(|held| held.name.code == name.code);
        let is_foreign = |held: &TakenName| held.workspace != workspace;
        match exact.or_else(|| spellings.iter().find(|held| held.name.any_case)) {
            Some(held) if is_foreign(held) => {
                NameStatus::Taken(|address| ImportNote::TakenByOtherWorkspace { address })
            }
            Some(held) if held.destination == Some(hash(url.as_str())) => {
                NameStatus::Present(held.clone())
            }
            Some(held) if exact.is_none() && held.destination.is_some() => {
                NameStatus::Free(Some(held.clone()))
            }
            Some(held) if held.destination.is_some() => {
                NameStatus::Taken(|address| ImportNote::TakenByOtherLink { address })
            }
            Some(_) => NameStatus::Taken(|address| ImportNote::TakenByGoneLink { address }),
            None => NameStatus::Free(None),
        }
    }
}
