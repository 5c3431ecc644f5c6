//! Connections to PostgreSQL, which may have several hosts or stand behind a pooler.

mod address;
mod pool;

pub(crate) use self::address::Hosts;
pub(crate) use self::pool::{Lease, Pool};
