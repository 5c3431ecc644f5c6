//! The pages for administrators.

pub(crate) mod blocks;
pub(crate) mod health;
pub(crate) mod quotas;
pub(crate) mod reports;
pub(crate) mod user_deletion;
pub(crate) mod users;
pub(crate) mod workspaces;
