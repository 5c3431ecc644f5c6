//! Raw clicks in order of time.

use std::ops::Range;

use hoplet_db::Result;
use serde::Deserialize;

use super::ClickHouse;
use super::connection::failure;
use super::selecting::{Clicks, is_during, list, time};
use crate::event::batch::Batch;
use crate::event::click::{QUARTERS_PER_DAY, quarter_of};
use crate::event::json::ClickEvent;
use crate::{ClickKey, Filter, LinkScope, Measurement, RawClick};

#[derive(Deserialize)]
struct Row {
    /// A screen, a network, milliseconds, and whether the visitor went on.
    measurement: (Option<String>, Option<String>, Option<u64>, bool),
    #[serde(flatten)]
    click: ClickEvent<'static>,
}

impl ClickHouse {
    /// The first `limit` that come after `after`. Without a scope, of every workspace.
    pub(crate) async fn raw_clicks(
        &self,
        scope: Option<&LinkScope>,
        quarters: &Range<i64>,
        filter: &Filter,
        after: Option<ClickKey>,
        limit: usize,
    ) -> Result<Vec<RawClick>> {
        let quarters = quarters
            .start
            .max(after.map_or(0, |key| quarter_of(key.at)))..quarters.end;
        let rest = after.map_or("true".into(), |ClickKey { at, link, nonce }| {
            format!(
                "time >= {0} AND (time, linkId, nonce) > ({0}, {1}, {nonce})",
                time(at),
                link.0
            )
        });
        let mut batch = Batch::default();
        // A day at a time, as the table is in order of links, and each page would read all that
        // follows it.
        for day in self.days_with_clicks(scope, &quarters).await? {
            let of_day = Clicks {
                scope,
                quarters: quarters.start.max(day)..quarters.end.min(day + QUARTERS_PER_DAY),
            };
            let rows = format!(
                "SELECT * FROM {} WHERE {rest} AND {} ORDER BY time, linkId, nonce LIMIT {}",
                of_day.with_measurements(false),
                filter.condition(),
                limit - batch.clicks.len()
            );
            self.read_into(&mut batch, &rows, filter).await?;
            if batch.clicks.len() == limit {
                break;
            }
        }
        Ok(batch.raw_clicks())
    }

    /// Returns those of the clicks that are here. The scope and the quarter hours cover them all.
    pub(crate) async fn find_clicks(
        &self,
        scope: &LinkScope,
        quarters: &Range<i64>,
        keys: &[ClickKey],
    ) -> Result<Batch> {
        let clicks = Clicks {
            scope: Some(scope),
            quarters: quarters.clone(),
        };
        let places = list(
            keys.iter()
                .map(|key| format!("({}, {})", key.link.0, key.at)),
        );
        let links_and_times = format!(
            "SELECT toInt64(place.1), fromUnixTimestamp64Milli(toInt64(place.2), 'UTC') FROM (SELECT arrayJoin([{places}]) AS place)"
        );
        let condition = format!(
            "(linkId, time) IN ({links_and_times}) AND nonce IN ({})",
            list(keys.iter().map(|key| key.nonce))
        );
        let mut batch = Batch::default();
        self.read_into(
            &mut batch,
            &format!(
                "SELECT * FROM {}",
                clicks.narrowed_with_measurements(&condition, false)
            ),
            &Filter::default(),
        )
        .await?;
        Ok(batch)
    }

    /// `rows` selects clicks with their measurements.
    async fn read_into(&self, batch: &mut Batch, rows: &str, filter: &Filter) -> Result<()> {
        let query = format!(
                "SELECT * EXCEPT (screen, measuredNetwork, milliseconds, wentOn) REPLACE (
                    formatDateTime(time, '%FT%T.%fZ') AS time, toString(workspaceId) AS workspaceId, toString(domainId) AS domainId,
                    toString(linkId) AS linkId, toString(visitor) AS visitor, toString(ipHash) AS ipHash
                ), (screen, measuredNetwork, milliseconds, toBool(wentOn)) AS measurement
                FROM ({rows})
                FORMAT JSONEachRow");
        for Row {
            measurement: (screen, network, milliseconds, went_on),
            click,
        } in self.select_filtered(query, filter).await?
        {
            let row = batch.add_click_event(click).map_err(failure)?;
            let measurement =
                Measurement::parse(screen.as_deref(), network.as_deref(), milliseconds, went_on);
            batch.clicks.measure(row, &measurement.map_err(failure)?);
        }
        Ok(())
    }

    /// The days come in order.
    pub(crate) async fn days_with_clicks(
        &self,
        scope: Option<&LinkScope>,
        quarters: &Range<i64>,
    ) -> Result<Vec<i64>> {
        let condition = scope.map_or("true".into(), |scope| scope.condition(None));
        let query = format!(
            "SELECT DISTINCT toUInt32(toDate(time)) AS day FROM clicks WHERE {condition} AND {} ORDER BY day",
            is_during(quarters)
        );
        Ok(self
            .select(query)
            .await?
            .into_iter()
            .map(|(day,): (i64,)| day * QUARTERS_PER_DAY)
            .collect())
    }
}
