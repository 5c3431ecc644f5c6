//! The clicks that an import brought as a bare number. They are in a link's total, and in no statistics.

use hoplet_analytics::LinkScope;
use hoplet_domain::limits;

use super::room::Statistics;
use crate::kernel::Result;

#[derive(Clone, Copy, Default)]
pub struct ImportedClicks {
    pub count: u64,
    /// There were too many links to look at them all, so there may be more.
    pub is_partial: bool,
}

impl Statistics {
    pub(super) async fn imported_clicks(&self, scope: &LinkScope) -> Result<ImportedClicks> {
        if !self.kernel.clicks.has_imported_totals().await? {
            return Ok(ImportedClicks::default());
        }
        let most = limits::LINKS_IN_IMPORTED_SUM;
        let (links, is_partial) = match scope.links() {
            Some(links) if scope.domain.is_none() && links.len() <= most => (links.to_vec(), false),
            named => {
                let mut clicked = self
                    .kernel
                    .store
                    .clicked_links(scope.workspace, most + 1)
                    .await?;
                let is_partial = clicked.len() > most;
                clicked.retain(|link| named.is_none_or(|links| links.binary_search(link).is_ok()));
                if let Some(domain) = scope.domain {
                    let name_rows = self
                        .kernel
                        .store
                        .name_rows_by_id(clicked.iter().copied())
                        .await?;
                    clicked.retain(|link| {
                        name_rows
                            .get(link)
                            .is_some_and(|name_row| name_row.name.domain == domain)
                    });
                }
                (clicked, is_partial)
            }
        };
        Ok(ImportedClicks {
            count: self.kernel.clicks.imported_clicks(&links).await?,
            is_partial,
        })
    }
}
