//! Blocks, and reports of abuse.

pub(crate) mod blocks;
pub(crate) mod reports;
