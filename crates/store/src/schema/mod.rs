//! The tables for links and accounts. Times are microseconds since 1970.
//!
//! A released migration never changes, so none refers to a constant that might.

mod accounts;
mod bookkeeping;
mod links;

use hoplet_db::{Dialect, Migration, Schema};

use self::accounts::{accounts, credentials, rulings};
use self::bookkeeping::{bookkeeping, webhooks};
use self::links::links;

pub(crate) const SCHEMA: Schema = Schema {
    name: "links",
    migrations: &[
        Migration { oldest_compatible: 1, statements: first },
        Migration { oldest_compatible: 1, statements: add_domain_removal },
    ],
};

fn first(dialect: Dialect) -> Vec<String> {
    [
        accounts(dialect),
        credentials(dialect),
        rulings(dialect),
        links(dialect),
        bookkeeping(dialect),
        webhooks(dialect),
    ]
    .concat()
}

fn add_domain_removal(_: Dialect) -> Vec<String> {
    vec!["ALTER TABLE domains ADD COLUMN is_removed SMALLINT NOT NULL DEFAULT 0".into()]
}
