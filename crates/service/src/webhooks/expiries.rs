//! The event `link.expired`, which no request causes.

use hoplet_domain::{Link, limits};
use hoplet_store::WebhookEvent;
use jiff::Timestamp;

use super::room::Webhooks;
use crate::kernel::Result;

const EXPIRIES: &str = "expiries";

impl Webhooks {
    pub(super) async fn announce_expiries(&self) -> Result<()> {
        loop {
            let after = self.kernel.store.bookmark(EXPIRIES).await?;
            let now = self.kernel.now();
            let mut links = self
                .kernel
                .store
                .expired_links(after, now - limits::ANNOUNCEMENT_INTERVAL)
                .await?;
            let place = |link: &Link| {
                (
                    link.options.expires_at.map_or(0, Timestamp::as_microsecond),
                    link.id.0,
                )
            };
            let Some(last) = links.last().map(place) else {
                return Ok(());
            };

            let mut transaction = self.kernel.begin().await?;
            if self.kernel.store.bookmark::<(i64, i64)>(EXPIRIES).await? != after {
                return Ok(());
            }
            links.retain(|link| link.deleted_at.is_none());
            transaction
                .emit_for_links(WebhookEvent::LinkExpired, &links)
                .await?;
            transaction.set_bookmark(EXPIRIES, &last).await?;
            transaction.commit().await?;
        }
    }
}
