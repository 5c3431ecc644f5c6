//! The codes that visitors ask for in vain.

use hoplet_analytics::MissingCode;
use hoplet_domain::limits;

use super::room::Statistics;
use crate::kernel::{Actor, Permission, Result, parse_limit};

impl Statistics {
    /// The most-visited codes that still lead nowhere. They belong to no workspace.
    pub async fn missing_codes(
        &self,
        actor: &Actor,
        limit: Option<i64>,
    ) -> Result<Vec<MissingCode>> {
        actor.may(Permission::Administer)?;
        let limit = parse_limit(limit, limits::DEFAULT_PAGE_LINKS, limits::MISSING_CODES)?;
        let mut missing = Vec::new();
        for candidate in self
            .kernel
            .clicks
            .missing_codes(self.kernel.now().as_millisecond())
            .await?
        {
            let is_free = self
                .kernel
                .store
                .name_row(candidate.domain, &candidate.code)
                .await?
                .is_none();
            if is_free {
                missing.push(candidate);
            }
            if missing.len() == limit {
                break;
            }
        }
        Ok(missing)
    }
}
