//! Keeping harmful links out: screening, blocks, and the reports of visitors.

mod blocks;
mod jobs;
mod reports;
mod room;
mod safe_browsing;
mod screening;
mod url_expressions;

pub use self::reports::{QueuedReport, ReportDraft};
pub use self::room::{Abuse, AbuseConfig};
pub(crate) use self::safe_browsing::SafeBrowsing;
pub use self::safe_browsing::SafeBrowsingConfig;
pub(crate) use self::screening::Candidate;
