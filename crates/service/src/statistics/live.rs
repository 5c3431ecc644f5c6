//! Following clicks as they happen.

use std::time::Duration;

use hoplet_analytics::Range;
use hoplet_domain::limits;
use jiff::Timestamp;

use super::click_cursors::{end_of, parse_cursor, write_key};
use super::clicks::{ClickReader, NamedClick};
use super::room::Statistics;
use super::selection::Selection;
use crate::kernel::{Actor, Result};

impl Statistics {
    /// Starts now, or after the click that `cursor` names.
    pub async fn follow_clicks(
        &self,
        actor: &Actor,
        selection: &Selection,
        cursor: Option<&str>,
    ) -> Result<ClickReader> {
        let after = cursor.map_or_else(
            || Ok(end_of(self.kernel.now().as_millisecond() - 1)),
            parse_cursor,
        )?;
        let range = Range::since(Timestamp::from_millisecond(after.at).unwrap_or_default());
        Ok(ClickReader {
            stats_query: self.subject(actor, selection).await?.during(range),
            after: Some(after),
        })
    }

    /// The latest clicks after `cursor`, or else of the last half hour, the newest first, and the
    /// cursor for the next call. Where there are more than a page, it skips ahead rather than
    /// falling behind.
    pub async fn latest_clicks(
        &self,
        actor: &Actor,
        selection: &Selection,
        cursor: Option<&str>,
    ) -> Result<(Vec<NamedClick>, String)> {
        let now = self.kernel.now() - limits::LIVE_DELAY;
        let ago = |time: Duration| end_of((now - time).as_millisecond());
        let mut start =
            ago(limits::LIVE_VIEW_HISTORY).max(cursor.map_or(Ok(end_of(0)), parse_cursor)?);
        let mut reader = self
            .follow_clicks(actor, selection, Some(&write_key(start)))
            .await?;
        let mut latest = Vec::new();
        // They are read oldest first, so after a full page it skips most of the way to now.
        loop {
            let page = self.next_live_clicks(&mut reader).await?;
            let is_last = page.len() < limits::PAGE_CLICKS;
            latest.extend(page);
            latest.drain(..latest.len().saturating_sub(limits::LIVE_VIEW_CLICKS));
            start = reader.after.unwrap_or(start);
            let left =
                Duration::from_millis((now.as_millisecond() - start.at).max(0).unsigned_abs());
            if is_last || left < Duration::from_millis(100) {
                return Ok((latest.into_iter().rev().collect(), write_key(start)));
            }
            reader.after = Some(start.max(ago(left / 8)));
        }
    }

    /// The next clicks that are old enough for no earlier one to be still on its way.
    pub async fn next_live_clicks(&self, reader: &mut ClickReader) -> Result<Vec<NamedClick>> {
        let settled = end_of((self.kernel.now() - limits::LIVE_DELAY).as_millisecond());
        // While the store is held up, clicks that are older than the delay are still to come.
        let latest_stored = self.kernel.clicks.latest_click_time().await?;
        let complete = latest_stored.map_or(settled, |at| settled.min(end_of(at - 1)));
        let mut clicks = self
            .kernel
            .clicks
            .raw_clicks(
                reader.stats_query.clone(),
                reader.after,
                limits::PAGE_CLICKS,
            )
            .await?;
        clicks.retain(|click| click.key <= settled);
        reader.after = reader.after.max(clicks.last().map(|click| click.key));
        if clicks.len() < limits::PAGE_CLICKS {
            reader.after = reader.after.max(Some(complete));
        }
        self.name_clicks(clicks).await
    }
}
