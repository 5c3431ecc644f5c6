//! Erasing a link, a user or a workspace for good. Each can be asked for again if it was cut short.

mod jobs;
mod purge;
mod room;
mod users;
mod workspaces;

pub use self::room::Erasure;
pub use self::users::{Membership, UserDeletion};
