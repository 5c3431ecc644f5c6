//! Where someone stands with a rate limit or a quota.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub limit: u64,
    pub remaining: u64,
    /// The seconds until the next attempt passes if none remains, and else until all of the limit
    /// is back.
    pub reset_seconds: u64,
}
