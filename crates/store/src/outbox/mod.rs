//! What is committed with a change, and sent afterwards.

pub(crate) mod deliveries;
pub(crate) mod mails;
pub(crate) mod purges;
