//! Where clicks are kept.
//!
//! [`ClickStore`] is the one front. The files here decide what goes to which store, and add up what
//! both hold. `sql` and `clickhouse` know nothing of each other.

mod backup;
mod click_store;
pub(crate) mod clickhouse;
mod conversions;
mod import;
mod intake;
mod moving;
mod relocation;
mod report_slots;
mod reports;
mod retention;
mod scheduler;
pub(crate) mod sql;

pub use self::click_store::ClickStore;
pub use self::conversions::VariantCounts;
pub use self::import::{ImportedClick, LogImporter};
pub(crate) use self::intake::Backlog;
