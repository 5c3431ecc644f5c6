//! Importing links from a file, and exporting them.

mod export;
mod import;
mod room;

pub use self::export::Export;
pub use self::import::{ImportMode, ImportProgress, ImportRequest, JsonOutcomes, Upload};
pub use self::room::{Transfer, TransferConfig};
