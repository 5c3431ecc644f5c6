//! Raw clicks in order of time, a page at a time.

use hoplet_db::Result;

use super::reader::SnapshotReader;
use super::segment_data::SegmentReader;
use super::{late_measurements, texts};
use crate::encoding::columns::Columns;
use crate::event::batch::Batch;
use crate::event::column::RowIndex;
use crate::{ClickKey, RawClick, StatsQuery};

impl SnapshotReader {
    /// The query's range must not start before the quarter hour of `after`.
    pub(crate) async fn raw_clicks(
        &mut self,
        stats_query: &StatsQuery,
        after: Option<ClickKey>,
        limit: usize,
    ) -> Result<Vec<RawClick>> {
        let after_at = after.map_or(0, |key| key.at);
        let mut first = FirstClicks {
            batch: Batch::default(),
            after,
            last: None,
            limit,
        };
        let late = self
            .read_batches(stats_query, after_at, Columns::All, |batch, rows| {
                first.offer(batch, rows)
            })
            .await?;

        let mut segments = self
            .segments(stats_query, |segment| *segment.times.end() >= after_at)
            .await?;
        segments.sort_unstable_by_key(|segment| *segment.times.start());
        let mut reader = SegmentReader::new(&segments, Columns::All);
        while let Some((segment, mut clicks)) = reader.next(&mut self.snapshot).await?
            && first
                .last
                .is_none_or(|last| *segment.times.start() <= last.at)
        {
            late_measurements::apply(&late, segment, &mut clicks);
            let rows = stats_query.select(&clicks);
            first.offer(
                &Batch {
                    clicks,
                    ..Batch::default()
                },
                &rows,
            );
        }
        first.drop_surplus();
        let Batch { clicks, texts, .. } = first.batch;
        Ok(texts::with_texts(&mut self.snapshot, clicks, texts)
            .await?
            .raw_clicks())
    }
}

/// Keeps the first `limit` clicks that come after `after`, out of clicks offered in any order.
struct FirstClicks {
    batch: Batch,
    after: Option<ClickKey>,
    /// No click after this one can get in.
    last: Option<ClickKey>,
    limit: usize,
}

impl FirstClicks {
    fn offer(&mut self, batch: &Batch, rows: &[RowIndex]) {
        let may_get_in = |row: &RowIndex| {
            let key = batch.clicks.key(*row);
            Some(key) > self.after && self.last.is_none_or(|last| key < last)
        };
        let rows = Vec::from_iter(rows.iter().copied().filter(may_get_in));
        self.batch.append(batch.take(&rows));
        let room = if self.last.is_some() {
            2 * self.limit
        } else {
            self.limit
        };
        if self.batch.clicks.len() > room {
            self.drop_surplus();
        }
    }

    fn drop_surplus(&mut self) {
        let mut rows = Vec::from_iter(self.batch.clicks.rows());
        if rows.len() > self.limit {
            let (_, surplus, _) =
                rows.select_nth_unstable_by_key(self.limit, |row| self.batch.clicks.key(*row));
            self.last = Some(self.batch.clicks.key(*surplus));
            self.batch = self.batch.take(&rows[..self.limit]);
        }
    }
}
