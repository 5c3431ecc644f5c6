//! What every room stands on: the transaction, access, the outbox, jobs and outbound requests.

mod access;
mod databases;
mod error;
mod fetcher;
mod forms;
mod jobs;
mod leases;
mod mails;
mod opening;
mod outbound;
mod outbox;
mod paging;
mod roles;
mod room;
mod tokens;
mod transaction;
mod turns;

pub use self::access::Actor;
pub(crate) use self::access::{Credential, Permission};
pub use self::databases::DatabaseConfig;
pub use self::error::{Error, Result};
pub(crate) use self::fetcher::{FetchError, Fetcher};
pub use self::forms::FormClaim;
pub use self::jobs::Jobs;
pub(crate) use self::jobs::{Job, RunsOn};
pub(crate) use self::leases::Lease;
pub(crate) use self::mails::{Letter, Notice, locale_of};
pub use self::outbound::prepare_tls;
pub(crate) use self::outbound::{
    RequestFailure, client_for, doubling_pause, read_body, retry_after,
};
pub(crate) use self::outbox::{new_delivery, new_delivery_id};
pub use self::paging::{PageRequest, Paged};
pub(crate) use self::paging::{parse_limit, parse_position, read_cursor, write_cursor};
pub use self::roles::Roles;
pub use self::room::{Kernel, KernelConfig};
pub(crate) use self::tokens::{KEY_PREFIX, SESSION_PREFIX, Token, hash_of, new_id};
pub(crate) use self::transaction::Transaction;
pub(crate) use self::turns::Turns;
