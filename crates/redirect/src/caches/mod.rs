//! What this process remembers of the database.

mod all;
mod filter;
mod history;
mod routes;
mod saved;

pub use self::all::Caches;
pub(crate) use self::history::ChangeHistory;
pub(crate) use self::routes::{Entry, Loading};
pub(crate) use self::saved::Header;
pub use self::saved::SavedCache;
