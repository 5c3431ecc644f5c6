//! Where clicks are kept.

pub(crate) mod clickhouse;
pub(crate) mod sql;
