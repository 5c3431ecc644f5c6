//! Rate limits.
//!
//! A client is an address together with its browser's headers, and only a client is refused for
//! what it did. Whoever varies the headers meets a higher limit on the address, which other people
//! may share.

mod ceilings;
mod limiter;
mod limiters;
mod misses;
mod passwords;

pub use self::limiter::Limiter;
pub(crate) use self::limiters::Attempt;
pub use self::limiters::{HourlyLimit, Limiters, RateLimits};
pub use self::misses::{MissLimits, Turn};
pub use self::passwords::{PasswordAttempt, PasswordLimits, Reservation};
