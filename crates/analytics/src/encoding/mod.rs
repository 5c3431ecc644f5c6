//! The bytes of spool files and of the store's blobs.

pub(crate) mod batch;
pub(crate) mod clicks_by_link;
pub(crate) mod codec;
pub(crate) mod columns;
pub(crate) mod numbers;
pub(crate) mod row_format;
#[cfg(test)]
mod tests;
