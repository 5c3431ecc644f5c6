//! Finding and erasing what is left of a link, a user or a workspace.
//!
//! The searches read whole tables. So they run without a lock, and give keys for short transactions.

mod answers;
pub(crate) mod links;
pub(crate) mod users;
mod workspaces;
