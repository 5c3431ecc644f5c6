//! Webhooks. No other room imports this one, as they all write their events to the outbox.

mod clicks;
mod deliver;
mod expiries;
mod jobs;
mod management;
mod room;
mod signature;

pub use self::management::WebhookChanges;
pub use self::room::Webhooks;
