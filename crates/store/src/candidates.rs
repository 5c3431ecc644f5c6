//! Narrowing a search down to a few links, without reading the link table.

use hoplet_db::Result;
use hoplet_domain::{DomainId, WorkspaceId, limits};

use crate::Store;
use crate::id_set::{IdSet, place_of};
use crate::words::{Matching, domain_word};

/// Something that each wanted link has.
#[derive(Clone, Copy)]
pub(crate) enum Term<'a> {
    Word(&'a str, Matching),
    Tag(&'a str),
    Domain(DomainId),
}

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// A term that takes this many rows to read is left out.
    rows: usize,
    /// So many are no longer a few.
    links: usize,
}

impl Effort {
    pub(crate) const QUICK: Self = Self { rows: limits::RARE_TERM_LINKS, links: limits::RARE_TERM_LINKS };
    pub(crate) const THOROUGH: Self =
        Self { rows: limits::SEARCH_TERM_ROWS, links: limits::SEARCH_CANDIDATES };
}

/// Ids of links that may have all the terms. The caller checks each.
pub(crate) struct Candidates {
    pub ids: Vec<i64>,
    /// Otherwise there were too many, and other links may have the terms as well.
    pub are_all: bool,
}

impl Candidates {
    pub(crate) fn if_all(self) -> Option<Vec<i64>> {
        self.are_all.then_some(self.ids)
    }
}

impl Store {
    /// It stops as soon as few are left, so the terms that are likely to be rare should come first.
    pub(crate) async fn candidates(
        &self,
        workspace: WorkspaceId,
        terms: &[Term<'_>],
        effort: Effort,
    ) -> Result<Candidates> {
        let (mut shared, mut sample) = (None::<IdSet>, None);
        for term in terms {
            let (links, are_all) = self.links_with(workspace, *term, effort).await?;
            if !are_all {
                sample.get_or_insert(links);
                continue;
            }
            let links = shared.iter().fold(links, IdSet::intersection);
            if shared.insert(links).len() < limits::RARE_TERM_LINKS {
                break;
            }
        }
        let are_all = shared.as_ref().is_some_and(|links| links.len() < effort.links);
        let ids = shared.or(sample).unwrap_or_default().into_ids().take(effort.links).collect();
        Ok(Candidates { ids, are_all })
    }

    /// And whether those are all of them.
    async fn links_with(
        &self,
        workspace: WorkspaceId,
        term: Term<'_>,
        effort: Effort,
    ) -> Result<(IdSet, bool)> {
        let places = match term {
            Term::Word(word, matching) => self.places_of_word(workspace, word, matching, effort.rows).await?,
            Term::Domain(domain) => {
                self.places_of_word(workspace, &domain_word(domain), Matching::Whole, effort.rows).await?
            }
            Term::Tag(tag) => {
                self.tagged_links(workspace, tag, effort.rows).await?.into_iter().map(place_of).collect()
            }
        };
        let (mut links, are_all) = (IdSet::default(), places.len() < effort.rows);
        links.add(places);
        let (true, Term::Word(word, matching)) = (are_all, term) else { return Ok((links, are_all)) };
        let Some(named) = self.links_named_by(word, matching, effort.links).await? else {
            return Ok((links, false));
        };
        links.add(named.into_iter().map(place_of));
        Ok((links, true))
    }
}
