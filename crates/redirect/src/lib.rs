//! From a visited path to its answer: the resolver, its caches, the change feed that keeps them
//! true, Redis and replicas, the policy, and the rate limits.
//!
//! This crate cannot name a use case, and takes no lock. The guards that need accounts reach
//! it through [`AccountGuards`].

mod allowance;
mod caches;
mod clock;
mod error;
mod feed;
mod guards;
mod policy;
mod rates;
mod redis;
mod resolver;
mod sources;
mod threat_files;
mod visit;

pub use self::allowance::Allowance;
pub use self::caches::{Caches, SavedCache};
pub use self::clock::Clock;
pub use self::error::{Error, Result};
pub use self::guards::{AccountGuards, Admission};
pub use self::policy::{CurrentPolicy, PolicyConfig};
pub use self::rates::{
    HourlyLimit, Limiter, Limiters, MissLimits, PasswordAttempt, PasswordLimits, RateLimits,
    Reservation, Turn,
};
pub use self::redis::RedisAddress;
pub use self::resolver::{
    CacheSaver, ClickIds, Resolver, ResolverConfig, ResolverParts, SignedClick,
};
pub use self::threat_files::{ThreatFiles, read_threat_file};
pub use self::visit::{Gate, GateKind, ShownCard, ShownPage, Verdict, Visit, requester_of};
pub use resolver::BUTTON_PARAMETER;
