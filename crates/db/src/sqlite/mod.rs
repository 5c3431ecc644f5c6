//! SQLite, driven directly: a statement crosses to a blocking thread and back once, with all its
//! rows.

mod file;
mod opening;
mod pool;
mod statements;

pub(crate) use self::file::File;
pub(crate) use self::pool::{Lease, Pool};
pub(crate) use self::statements::{execute, execute_each, fetch_all, fetch_each};
