//! How many reports of each kind may run at a time.

use std::time::Duration;

use hoplet_domain::limits;
use tokio::sync::Semaphore;

/// The connections that slow reports may hold.
pub(super) const SLOW_CONNECTIONS: u32 = (TIER_TIMES.len() * limits::REPORTS_PER_TIER) as u32;
pub(super) const TIER_TIMES: [Duration; 2] = [limits::MEDIUM_REPORT_TIME, limits::REPORT_TIMEOUT];

pub(super) struct Scheduler {
    /// The reports that are often slow start a few at a time, so that a burst of them leaves
    /// connections free.
    pub scans: Semaphore,
    pub tiers: [Semaphore; TIER_TIMES.len()],
}

impl Scheduler {
    pub(super) fn new(connections: u32) -> Self {
        Self {
            scans: Semaphore::new(connections.div_ceil(2) as usize),
            tiers: TIER_TIMES.map(|_| Semaphore::new(limits::REPORTS_PER_TIER)),
        }
    }
}
