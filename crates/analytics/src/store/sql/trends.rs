//! Trends, from counts alone. No bundle is unpacked.

use hoplet_domain::{LinkId, WorkspaceId};
use jiff::Timestamp;

use super::reader::Result;
use super::scheduler::Workload;
use super::summaries::{
    Span, {self},
};
use super::{ClickStore, batches, bundles};
use crate::event::click::{OwnedClick, QUARTER_MILLISECONDS};
use crate::{LinkScope, Trends};

impl ClickStore {
    /// `links` are at most a page of the workspace's.
    pub async fn trends(
        &self,
        workspace: WorkspaceId,
        links: Vec<LinkId>,
        now: Timestamp,
    ) -> Result<Trends> {
        self.read(Workload::Lookup, async move |mut reader| {
            let mut trends = Trends::until(now);
            let scope = LinkScope::new(workspace, None, Some(links.clone()));
            let quarters = trends.quarters.clone();
            let mut days = summaries::select(
                workspace,
                Span::Day,
                &quarters,
                summaries::is_of(links.clone()),
            );
            for row in reader.snapshot.fetch_all(days.column("clicks")).await? {
                trends.add(
                    LinkId(row.get("link_id")?),
                    row.get("start")?,
                    row.count("clicks")?,
                );
            }
            let quiet = bundles::unsummarised_by_day(reader.snapshot.dialect(), &links, &quarters);
            for row in reader.snapshot.fetch_all(&quiet).await? {
                let quarter = row.get::<i64>("day_at")? / QUARTER_MILLISECONDS;
                trends.add(LinkId(row.get("link_id")?), quarter, row.count("total")?);
            }
            let is_wanted =
                |(owner, click): &OwnedClick| click.bot.is_none() && scope.contains(owner);
            for group in reader
                .waiting_groups(quarters.start * QUARTER_MILLISECONDS)
                .await?
            {
                for (owner, click) in batches::read(&mut reader.snapshot, &group.ids, is_wanted)
                    .await?
                    .clicks
                {
                    trends.add(owner.link, click.quarter(), 1);
                }
            }
            if let Some(clickhouse) = reader.clickhouse.take() {
                drop(reader);
                clickhouse.add_trends(&scope, &mut trends).await?;
            }
            Ok(trends)
        })
        .await
    }
}
