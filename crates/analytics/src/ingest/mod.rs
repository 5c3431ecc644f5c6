//! From a visit to a stored batch of clicks.

pub(crate) mod enrich;
pub(crate) mod kafka;
pub(crate) mod missing;
pub(crate) mod pipeline;
pub(crate) mod queue;
pub(crate) mod spool;
pub(crate) mod write_buffer;
