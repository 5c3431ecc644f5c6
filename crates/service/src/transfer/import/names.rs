//! Who has the names that one commit's rows want.

use std::collections::HashMap;

use hoplet_domain::{Destination, Link, LinkId, Name, NameKey, WorkspaceId};
use hoplet_store::Holder;

use super::hashing::hash;

#[derive(Default)]
pub(super) struct Names(HashMap<NameKey, Vec<Held>>);

#[derive(Clone)]
pub(super) struct Held {
    pub name: Name,
    pub link: LinkId,
    workspace: WorkspaceId,
    /// A hash of where it leads. `None` for a name that only stays taken.
    destination: Option<u64>,
    pub is_closed: bool,
}

pub(super) enum Standing {
    /// With any other spelling in the workspace that would have caught this one's visitors.
    Free(Option<Held>),
    /// It leads to the same place already.
    Present(Held),
    Taken(&'static str),
}

impl Names {
    pub(super) fn add_holders(&mut self, holders: HashMap<NameKey, Vec<Holder>>) {
        for Holder {
            name,
            id,
            workspace,
            link,
            ..
        } in holders.into_values().flatten()
        {
            let (destination, is_closed) = (
                link.as_ref().map(|link| hash(link.options.url.as_str())),
                link.as_deref().is_none_or(Link::is_closed),
            );
            self.0.entry(name.key()).or_default().push(Held {
                name,
                link: id,
                workspace,
                destination,
                is_closed,
            });
        }
    }

    pub(super) fn add(&mut self, name: &Name, link: &Link, destination: u64) {
        let held = Held {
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

    pub(super) fn standing(
        &self,
        name: &Name,
        workspace: WorkspaceId,
        url: &Destination,
    ) -> Standing {
        let spellings = self.0.get(&name.key()).map_or(&[][..], Vec::as_slice);
        let exact = spellings.iter().find(|held| held.name.code == name.code);
        let is_foreign = |held: &Held| held.workspace != workspace;
        match exact.or_else(|| spellings.iter().find(|held| held.name.any_case)) {
            Some(held) if is_foreign(held) => Standing::Taken("by another workspace"),
            Some(held) if held.destination == Some(hash(url.as_str())) => {
                Standing::Present(held.clone())
            }
            Some(held) if exact.is_none() && held.destination.is_some() => {
                Standing::Free(Some(held.clone()))
            }
            Some(held) if held.destination.is_some() => {
                Standing::Taken("by a link that leads elsewhere")
            }
            Some(_) => Standing::Taken("by a link that is gone"),
            None => Standing::Free(None),
        }
    }
}
