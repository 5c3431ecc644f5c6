//! Which summaries a range is made of.

use std::ops::Range;

use crate::event::click::{QUARTERS_PER_DAY, day_of};

/// How a range lies over the days in UTC. All is in quarter hours.
pub(crate) struct Plan {
    /// The whole days within the range.
    pub(crate) days: Range<i64>,
    /// Runs of those days that fall into more than one bucket, so that the series needs their
    /// quarter hours.
    pub(crate) split_days: Vec<Range<i64>>,
    /// What is left before and after the whole days.
    pub(crate) edges: [Range<i64>; 2],
}

impl Plan {
    pub(crate) fn new(range: &crate::Range) -> Self {
        let Range { start, end } = range.quarters;
        let first_day = Ord::min(day_of(start + QUARTERS_PER_DAY - 1), end);
        let days = first_day..Ord::max(day_of(end), first_day);
        let mut split_days: Vec<Range<i64>> = Vec::new();
        for day in days.clone().step_by(QUARTERS_PER_DAY as usize) {
            let next_day = day + QUARTERS_PER_DAY;
            if range.bucket_of(day) != range.bucket_of(next_day - 1) {
                let run = split_days.pop_if(|run| run.end == day);
                split_days.push(run.map_or(day, |run| run.start)..next_day);
            }
        }
        Self {
            edges: [start..days.start, days.end..end],
            days,
            split_days,
        }
    }

    pub(crate) fn is_split(&self, day: i64) -> bool {
        let started = self.split_days.partition_point(|run| run.start <= day);
        self.split_days[..started]
            .last()
            .is_some_and(|run| run.contains(&day))
    }
}
