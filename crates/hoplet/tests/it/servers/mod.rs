//! The tests that need other programs. Each module is a part of one tier of `scripts/test-all`.

mod acme;
mod clickhouse;
mod drills;
#[cfg(feature = "kafka")]
mod kafka;
mod lock_out;
mod nginx_export;
mod plans;
mod postgres;
mod proxies;
mod redis;
mod replication;
mod restarts;
mod rig;
mod scanner;
mod smtp;
