//! Whether links' destinations are fetched.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct InspectionConfig {
    pub fetch_titles: bool,
    /// How often each link is checked, if at all.
    pub check_interval: Option<Duration>,
}

impl InspectionConfig {
    pub(super) fn is_on(self) -> bool {
        self.fetch_titles || self.check_interval.is_some()
    }
}
