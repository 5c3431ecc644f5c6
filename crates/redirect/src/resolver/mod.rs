//! Answering visits.

mod cards;
mod click_ids;
mod clicks;
mod gate;
mod link_pages;
mod lookup;
mod receipt_cache;
mod receipts;
mod resolve;
mod saving;
mod state;
mod upkeep;

pub use self::click_ids::{ClickIds, SignedClick};
pub use self::link_pages::BUTTON_PARAMETER;
pub use self::saving::CacheSaver;
pub use self::state::{Resolver, ResolverConfig, ResolverParts};
