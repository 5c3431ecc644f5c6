//! Conversions, and the clicks that they belong to. Reports read copies, which the store of clicks keeps.

mod click_key;
pub(crate) mod clicks;
pub(crate) mod erasures;
mod events;
mod moving;
pub(crate) mod reads;
pub(crate) mod row;
pub(crate) mod stripe;
pub(crate) mod waiting_stripe_events;
mod writes;
