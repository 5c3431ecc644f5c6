//! Creating links.

mod committer;
mod created;
mod naming;
mod quota;
mod requests;
mod retry;
mod supply;

pub(super) use self::committer::Committer;
pub use self::created::Created;
pub(crate) use self::quota::Quotas;
pub use self::retry::{IdempotentRequest, StoredResponse};
pub use self::supply::CodeSource;
pub(super) use self::supply::CodeSupply;
