//! The clicks of some links on each of the last few days in UTC.

use std::ops::Range;

use foldhash::HashMap;
use hoplet_domain::{LinkId, limits};
use jiff::Timestamp;

use crate::event::click::{QUARTERS_PER_DAY, day_of, quarter_of};

pub struct Trends {
    pub(crate) quarters: Range<i64>,
    clicks: HashMap<LinkId, [u64; limits::TREND_DAYS]>,
}

impl Trends {
    pub(crate) fn until(now: Timestamp) -> Self {
        let end = day_of(quarter_of(now.as_millisecond())) + QUARTERS_PER_DAY;
        Self {
            quarters: end - limits::TREND_DAYS as i64 * QUARTERS_PER_DAY..end,
            clicks: HashMap::default(),
        }
    }

    /// Today is the last.
    pub fn of(&self, link: LinkId) -> [u64; limits::TREND_DAYS] {
        self.clicks.get(&link).copied().unwrap_or_default()
    }

    pub(crate) fn add(&mut self, link: LinkId, quarter: i64, clicks: u64) {
        if self.quarters.contains(&quarter) {
            let day = (quarter - self.quarters.start) / QUARTERS_PER_DAY;
            self.clicks.entry(link).or_default()[day as usize] += clicks;
        }
    }
}
