//! Redis or Valkey: a cache that nodes share, and a channel on which they tell each other things.
//!
//! Nothing depends on it. After a few failures in a row its connection is dropped, and until a new
//! one works no request waits for it.

mod address;
mod cache;
mod pubsub;

pub use self::address::RedisAddress;
pub(crate) use self::cache::Redis;
pub(crate) use self::pubsub::PubSub;
