//! Statistics, single clicks and their retention.

mod click_cursors;
mod clicks;
mod conversions;
mod imported;
mod jobs;
mod link_pages;
mod live;
mod misprints;
mod missing_codes;
mod names;
mod newest_clicks;
mod overview;
mod reports;
mod retention;
mod room;
mod selection;
mod shares;
mod top_tags;

pub(crate) use self::click_cursors::{end_of, parse_cursor, write_key};
pub use self::clicks::{ClickReader, NamedClick};
pub use self::conversions::ConversionReport;
pub use self::imported::ImportedClicks;
pub use self::link_pages::{ButtonReport, PageReport};
pub use self::misprints::Misprint;
pub use self::overview::Overview;
pub use self::reports::{ReportSize, StatsReport, TopLink};
pub use self::room::{Archiver, Statistics, StatisticsConfig};
pub use self::selection::Selection;
pub use self::shares::ListedShare;
pub use self::top_tags::{TopTag, TopTagsEffort};
