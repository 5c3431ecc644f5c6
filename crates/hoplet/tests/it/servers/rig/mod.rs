//! Starting those programs, and running traffic through them.

mod authority;
mod databases;
mod drill;
mod nginx;
mod pgbouncer;
mod redis;
mod traffic;

pub(super) use self::authority::Authority;
pub(super) use self::databases::Replicated;
pub(super) use self::drill::{Drill, haproxy};
pub(super) use self::nginx::Nginx;
pub(super) use self::pgbouncer::PgBouncer;
pub(super) use self::redis::{Redis, Topology};
