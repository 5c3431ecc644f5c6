//! SQLite, driven directly: a statement crosses to a blocking thread and back once, with all its rows.

mod opening;
mod pool;
mod statements;

pub(crate) use self::pool::{File, Lease, Pool};
pub(crate) use self::statements::{execute, execute_each, fetch_all, fetch_each};
