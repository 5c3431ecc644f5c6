//! The event `link.expired`, which no request causes.

use hoplet_domain::{Link, limits};
use hoplet_store::Event;
use jiff::Timestamp;

use super::Outbox;
use crate::{Node, Result};

const EXPIRIES: &str = "expiries";

impl Node {
    pub async fn announce_expiries(&self) -> Result<()> {
        let service = &self.service;
        loop {
            let (after, now) = (service.store.bookmark(EXPIRIES).await?, service.now());
            let links = service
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

            let mut writer = service.store.write().await?;
            if service.store.bookmark::<(i64, i64)>(EXPIRIES).await? != after {
                return Ok(());
            }
            let mut outbox =
                Outbox::open(&mut writer, links.iter().map(|link| link.workspace), now).await?;
            for link in links.iter().filter(|link| link.deleted_at.is_none()) {
                outbox.add_link(Event::LinkExpired, link, &service.policy());
            }
            outbox.store(&mut writer).await?;
            writer.set_bookmark(EXPIRIES, &last).await?;
            writer.commit().await?;
        }
    }
}
