//! The event `link.expired`, which no request causes.

use hoplet_domain::{Link, limits};
use hoplet_store::{Lock, WebhookEvent};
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

            let mut transaction = self.kernel.begin(Lock::None).await?;
            if !transaction.move_bookmark(EXPIRIES, &after, &last).await? {
                return Ok(());
            }
            links.retain(|link| link.deleted_at.is_none());
            transaction
                .emit_for_links(WebhookEvent::LinkExpired, &links)
                .await?;

            transaction.commit().await?;
        }
    }
}
