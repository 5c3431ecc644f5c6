//! The answer to a question about clicks.

use jiff::ZonedDateTime;

use crate::Range;

#[derive(Debug, PartialEq)]
pub struct Stats {
    pub clicks: u64,
    pub bots: u64,
    pub series: Vec<Bucket>,
}

#[derive(Debug, PartialEq)]
pub struct Bucket {
    pub start: ZonedDateTime,
    pub clicks: u64,
}

impl Stats {
    pub(crate) fn empty(range: &Range) -> Self {
        let series = range.bucket_starts.iter().map(|start| Bucket { start: start.clone(), clicks: 0 });
        Self { clicks: 0, bots: 0, series: series.collect() }
    }

    pub(crate) fn add(&mut self, range: &Range, quarter: i64, clicks: u64, bots: u64) {
        if let Some(bucket) = range.bucket_of(quarter) {
            self.clicks += clicks;
            self.bots += bots;
            self.series[bucket].clicks += clicks;
        }
    }
}
