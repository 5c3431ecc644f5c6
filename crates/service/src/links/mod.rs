//! Making, finding, changing and clearing out links.

mod aliases;
mod batches;
mod cdn;
mod counted_lists;
mod create;
mod edit;
mod explain;
mod history;
mod inspect;
mod inspection_config;
mod jobs;
mod listing;
mod lookup;
mod purge;
mod qr;
mod qr_code;
mod reindexing;
mod room;
mod sweep;
mod tag_shares;
mod tags;
mod totals;

pub(crate) use self::batches::isolate_refusal;
pub(crate) use self::cdn::Purger;
pub use self::cdn::{PurgeConfig, surrogate_key};
pub use self::counted_lists::Search;
pub(crate) use self::create::Quotas;
pub use self::create::{CodeSource, Created, IdempotentRequest, StoredResponse};
pub use self::edit::{Edit, ExpectedVersions};
pub use self::history::{HistoryEntry, RevertPreview};
pub use self::inspection_config::InspectionConfig;
pub(crate) use self::listing::parse_tag;
pub use self::listing::{LinkPage, ListRequest};
pub use self::lookup::LinkAddress;
pub use self::qr_code::{QrCode, QrStyle};
pub use self::room::{Links, LinksConfig};
