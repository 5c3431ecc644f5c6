//! What this process remembers of the database.

mod all;
mod filter;
mod history;
mod routes;

pub use self::all::Caches;
pub(crate) use self::history::ChangeHistory;
pub(crate) use self::routes::{Entry, Loading};
