//! Pools, dialects and migrations for SQLite, PostgreSQL and MySQL.
//!
//! Callers build each query once with `sea-query`. This crate knows no table but its own list of
//! schema versions, and no statement here waits without a deadline.

mod connection;
mod copy;
mod database;
mod dialect;
mod error;
mod insert;
mod location;
mod migrate;
mod pages;
mod postgres;
mod row;
mod server;
mod sqlite;
mod unfinished;

pub use connection::Connection;
pub use copy::{NewFile, Progress, Snapshot};
pub use database::Database;
pub use dialect::Dialect;
pub use error::{Error, Result};
pub use insert::{NewRow, keep_existing};
pub use location::Location;
pub use migrate::{Migration, Schema};
pub use pages::Pages;
pub use row::{Column, Row};
pub use unfinished::{UnfinishedFolder, remove_abandoned_files, unfinished_file_in};
