//! What a link is and what a visit to it means: codes, destinations, limits and the redirect decision.
//!
//! Nothing here does I/O. Time and randomness are passed in.

pub mod limits;

mod alias;
mod code;
mod destination;
mod folding;
mod forwarding;
mod generator;
mod ids;
mod invalid;
mod link;
mod options;
mod proxies;
mod public_url;
mod redirect;
mod search;
mod tracking;

pub use alias::{is_reserved, parse_alias, without_trailing_punctuation};
pub use code::{Code, CodeStyle, Name, NameKey, best_match};
pub use destination::{Destination, Schemes, with_scheme};
pub use folding::fold;
pub use forwarding::{CLICK_ID_PARAMETER, is_scan};
pub use generator::{CodeGenerator, secret_code};
pub use ids::{DomainId, KeyId, LinkId, UserId, WorkspaceId};
pub use invalid::Invalid;
pub use link::{Link, LinkDraft, LinkState, Naming, NewLink};
pub use options::{LinkChanges, LinkOptions, RedirectStatus};
pub use proxies::TrustedProxies;
pub use public_url::{PublicUrl, canonical_host};
pub use redirect::{Decision, Redirect, Route, Target};
pub use search::{link_words, query_words};
pub use tracking::Tracking;
