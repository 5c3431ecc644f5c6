//! Who has the names that one commit's rows want.

use std::collections::HashMap;

use hoplet_domain::{Destination, Link, LinkId, Name, NameKey, WorkspaceId};
use hoplet_store::{Holder, Store};

use super::hash;
use crate::Result;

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
    pub(super) async fn add_holders(
        &mut self,
        store: &Store,
        mut holders: HashMap<NameKey, Vec<Holder>>,
    ) -> Result<()> {
        add_links_of_aliases(store, &mut holders).await?;
        for Holder { name, id, workspace, link, .. } in holders.into_values().flatten() {
            let (destination, is_closed) = (
                link.as_ref().map(|link| hash(link.options.url.as_str())),
                link.as_deref().is_none_or(is_closed),
            );
            self.0.entry(name.key()).or_default().push(Held {
                name,
                link: id,
                workspace,
                destination,
                is_closed,
            });
        }
        Ok(())
    }

    pub(super) fn add(&mut self, name: &Name, link: &Link, destination: u64) {
        let held = Held {
            name: name.clone(),
            link: link.id,
            workspace: link.workspace,
            destination: Some(destination),
            is_closed: is_closed(link),
        };
        self.0.entry(name.key()).or_default().push(held);
    }

    pub(super) fn is_unused(&self, name: &Name) -> bool {
        !self.0.contains_key(&name.key())
    }

    pub(super) fn standing(&self, name: &Name, workspace: WorkspaceId, url: &Destination) -> Standing {
        let spellings = self.0.get(&name.key()).map_or(&[][..], Vec::as_slice);
        let exact = spellings.iter().find(|held| held.name.code == name.code);
        let is_foreign = |held: &Held| held.workspace != workspace;
        match exact.or_else(|| spellings.iter().find(|held| held.name.any_case)) {
            Some(held) if is_foreign(held) => Standing::Taken("by another workspace"),
            Some(held) if held.destination == Some(hash(url.as_str())) => Standing::Present(held.clone()),
            Some(held) if exact.is_none() && held.destination.is_some() => Standing::Free(Some(held.clone())),
            Some(held) if held.destination.is_some() => Standing::Taken("by a link that leads elsewhere"),
            Some(_) => Standing::Taken("by a link that is gone"),
            None => Standing::Free(None),
        }
    }
}

/// An alias's row does not hold its link.
pub(super) async fn add_links_of_aliases(
    store: &Store,
    holders: &mut HashMap<NameKey, Vec<Holder>>,
) -> Result<()> {
    let aliases: Vec<_> = holders.values_mut().flatten().filter(|holder| holder.alias_of.is_some()).collect();
    let links = store.holders_by_id(Vec::from_iter(aliases.iter().map(|alias| alias.id)).into_iter()).await?;
    for alias in aliases {
        alias.link = links
            .get(&alias.id)
            .and_then(|own| own.link.clone())
            .filter(|link| link.options.aliases.contains(&alias.name));
    }
    Ok(())
}

/// Whether a stranger would be turned away.
pub(crate) fn is_closed(link: &Link) -> bool {
    link.deleted_at.is_some() || link.options.guards.is_private() || link.options.guards.password.is_some()
}
