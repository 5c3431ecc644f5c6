//! A workspace's settings, and the user's own.

pub(crate) mod account;
pub(crate) mod audit;
pub(crate) mod channels;
pub(crate) mod conversions;
pub(crate) mod domains;
pub(crate) mod images;
mod import_columns;
pub(crate) mod key_changes;
pub(crate) mod keys;
pub(crate) mod member_removal;
pub(crate) mod members;
pub(crate) mod shares;
pub(crate) mod tags;
pub(crate) mod transfer;
pub(crate) mod webhooks;
pub(crate) mod workspace;
