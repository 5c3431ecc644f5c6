//! What can be asked about clicks, and how the answers are added up.

pub(crate) mod breakdown;
pub(crate) mod link_counts;
pub(crate) mod plan;
pub(crate) mod range;
pub(crate) mod stats;
pub(crate) mod stats_query;
pub(crate) mod summary;
pub(crate) mod trend;
