//! Statistics, single clicks and their retention.

mod clicks;
mod jobs;
mod names;
mod overview;
mod reports;
mod retention;
mod room;
mod selection;
mod shares;

pub use self::clicks::{ClickReader, NamedClick};
pub(crate) use self::clicks::{end_of, parse_cursor, write_key};
pub use self::overview::Overview;
pub use self::reports::{Report, TopLink};
pub use self::room::{Archiver, Statistics, StatisticsConfig};
pub use self::selection::Selection;
pub use self::shares::ListedShare;
