//! The newest of very many clicks, which can only be read oldest first.

use hoplet_analytics::RawClick;
use hoplet_domain::{Invalid, Refusal, limits};

use super::clicks::{ClickReader, NamedClick};
use super::end_of;
use super::room::Statistics;
use crate::kernel::Result;

const FIRST_WINDOW_MILLISECONDS: i64 = 60_000;
/// The window reaches any click of the last years in a small part of these.
const MOST_READS: usize = 200;

impl Statistics {
    /// It reads windows of time backwards from now, and fits their length to the clicks that it meets.
    /// The newest comes first.
    pub async fn newest_clicks(
        &self,
        reader: &ClickReader,
        count: usize,
        is_wanted: impl Fn(&RawClick) -> bool,
    ) -> Result<Vec<NamedClick>> {
        let read = |after, limit| {
            self.kernel
                .clicks
                .raw_clicks(reader.stats_query.clone(), after, limit)
        };
        let Some(oldest) = read(None, 1).await?.pop() else {
            return Ok(Vec::new());
        };
        let mut newest = Vec::new();
        let mut end = self.kernel.now().as_millisecond();
        let mut window = FIRST_WINDOW_MILLISECONDS;
        for _ in 0..MOST_READS {
            let mut clicks = read(
                Some(end_of((end - window).max(0))),
                limits::EXPORT_STEP_CLICKS,
            )
            .await?;
            clicks.retain(|click| click.key.at <= end);
            if clicks.len() == limits::EXPORT_STEP_CLICKS && window > 1 {
                window = (window / 4).max(1);
                continue;
            }
            end -= window;
            if clicks.len() < limits::EXPORT_STEP_CLICKS / 4 {
                window *= 2;
            }
            newest.extend(clicks.into_iter().rev().filter(&is_wanted));
            if newest.len() >= count || end < oldest.key.at {
                newest.truncate(count);
                return self.name_clicks(newest).await;
            }
        }
        let limit = limits::SHLINK_ENTRIES;
        Err(Invalid::new("startDate", Refusal::TooManyVisitsToList { limit }).into())
    }
}
