//! Statistics.

use hoplet_analytics::{RangeRequest, Stats};

use crate::{Actor, LinkAddress, Result, Service};

impl Service {
    pub async fn link_stats(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        range: &RangeRequest,
    ) -> Result<Stats> {
        let link = self.find_link(actor, address).await?;
        Ok(self.clicks.link_stats(link.id, &range.check(link.created_at, self.now())?).await?)
    }
}
