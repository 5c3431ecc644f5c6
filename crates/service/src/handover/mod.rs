//! Giving what a member owns to another, and links to another workspace.

mod links;
mod members;
mod room;

pub use self::members::Belongings;
pub use self::room::Handover;
