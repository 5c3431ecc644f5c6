//! `stats`.

use anyhow::Result;
use hoplet_service::{RangeRequest, Service};
use hoplet_web::StatsResponse;

use super::links::address;
use super::{ACTOR, print, print_json};
use crate::cli::StatsArgs;

pub(super) async fn show(service: &Service, args: StatsArgs) -> Result<()> {
    let StatsArgs { link, from, to, tz, interval } = args;
    let stats =
        service.link_stats(ACTOR, &address(service, &link), &RangeRequest { from, to, tz, interval }).await?;
    if link.json {
        return print_json(&StatsResponse::from(stats));
    }
    print(format!("Clicks  {}\nBots    {}", stats.clicks, stats.bots))?;
    for bucket in stats.series.iter().filter(|bucket| bucket.clicks > 0) {
        print(format!("{}  {}", bucket.start.strftime("%Y-%m-%d %H:%M"), bucket.clicks))?;
    }
    Ok(())
}
