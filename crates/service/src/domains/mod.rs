//! The domains that links can be on.

mod registration;
mod room;

pub(crate) use self::registration::public_shortener_refusal;
pub use self::room::Domains;
