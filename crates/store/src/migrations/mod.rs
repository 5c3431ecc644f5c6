//! The tables for links and accounts. Times are microseconds since 1970.
//!
//! A released migration never changes, so none refers to a constant that might.

mod accounts;
mod bookkeeping;
mod campaigns;
mod conversions;
mod links;
mod programs;
mod small_server;

use hoplet_db::{Dialect, Migration, Schema};

use self::accounts::{accounts, credentials, rulings};
use self::bookkeeping::{bookkeeping, webhooks};
use self::links::links;

pub(crate) const SCHEMA: Schema = Schema {
    name: "links",
    migrations: &[
        Migration {
            oldest_compatible: 1,
            statements: first,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_domain_removal,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_webhook_owners,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_share_suspension,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_reported_destinations,
        },
        Migration {
            oldest_compatible: 1,
            statements: start_reindexing,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_bulk_edits,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_share_views,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_webhook_health,
        },
        Migration {
            oldest_compatible: 10,
            statements: add_named_locks,
        },
        Migration {
            oldest_compatible: 11,
            statements: add_link_totals,
        },
        Migration {
            oldest_compatible: 11,
            statements: conversions::add_conversions,
        },
        Migration {
            oldest_compatible: 11,
            statements: campaigns::add_campaigns,
        },
        Migration {
            oldest_compatible: 11,
            statements: programs::add_external_ids_and_key_changes,
        },
        Migration {
            oldest_compatible: 15,
            statements: add_second_factors,
        },
        Migration {
            oldest_compatible: 15,
            statements: small_server::add_certificates,
        },
        Migration {
            oldest_compatible: 15,
            statements: small_server::add_mail,
        },
        Migration {
            oldest_compatible: 18,
            statements: small_server::add_quotas_and_erasure,
        },
        Migration {
            oldest_compatible: 18,
            statements: add_webhook_pauses_and_old_secrets,
        },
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

/// The audit log tells who made each webhook. Where it no longer does, the built-in administrator
/// is the owner.
fn add_webhook_owners(_: Dialect) -> Vec<String> {
    [
        "ALTER TABLE webhooks ADD COLUMN owner_id BIGINT NOT NULL DEFAULT 1",
        "ALTER TABLE webhooks ADD COLUMN needs_owner SMALLINT NOT NULL DEFAULT 0",
        "UPDATE webhooks SET owner_id = COALESCE((
            SELECT MIN(user_id) FROM audit_log
            WHERE audit_log.workspace_id = webhooks.workspace_id
                AND audit_log.created_at BETWEEN webhooks.created_at - 60000000 AND webhooks.created_at + 60000000
                AND action = 'webhook.create'
                AND subject = CONCAT(webhooks.id, '')
        ), 1)",
        "UPDATE webhooks SET is_enabled = 0, needs_owner = 1 WHERE owner_id <> 1 AND NOT EXISTS (
            SELECT 1 FROM members JOIN users ON users.id = members.user_id
            WHERE members.workspace_id = webhooks.workspace_id
                AND members.user_id = webhooks.owner_id
                AND members.role = 'owner'
                AND users.is_disabled = 0
                AND NOT EXISTS (SELECT 1 FROM blocks WHERE kind = 'user' AND target = CONCAT(users.id, ''))
        )",
    ]
    .map(String::from)
    .into()
}

fn add_share_suspension(_: Dialect) -> Vec<String> {
    vec!["ALTER TABLE shares ADD COLUMN suspended_at BIGINT".into()]
}

/// The column holds JSON, and is NULL for a link that had no destination but its main one.
fn add_reported_destinations(dialect: Dialect) -> Vec<String> {
    vec![format!(
        "ALTER TABLE reports ADD COLUMN other_destinations {}",
        dialect.text()
    )]
}

/// Words are now stored without accents, and `reuse_digest` holds the key of `destinations.rs`. A new database has no installation yet, and nothing to do.
fn start_reindexing(_: Dialect) -> Vec<String> {
    let statement =
        "INSERT INTO bookmarks (name, place) SELECT 'reindexing', '\"\"' FROM installation
        WHERE NOT EXISTS (SELECT 1 FROM bookmarks WHERE name = 'reindexing')";
    vec![statement.into()]
}

/// `action` is JSON. A part holds the ids of one commit's links as JSON, and goes when they are done.
fn add_bulk_edits(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    vec![
        format!(
            "CREATE TABLE bulk_edits (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                action {text} NOT NULL,
                total BIGINT NOT NULL,
                changed BIGINT NOT NULL,
                unchanged BIGINT NOT NULL,
                failed BIGINT NOT NULL,
                first_failure {text},
                ended_at BIGINT
            )"
        ),
        format!(
            "CREATE TABLE bulk_edit_parts (
                bulk_edit_id BIGINT NOT NULL,
                part BIGINT NOT NULL,
                link_ids {text} NOT NULL,
                PRIMARY KEY (bulk_edit_id, part)
            )"
        ),
    ]
}

fn add_share_views(dialect: Dialect) -> Vec<String> {
    vec![format!(
        "ALTER TABLE shares ADD COLUMN first_view {}",
        dialect.text()
    )]
}

fn add_webhook_health(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    vec![
        format!("ALTER TABLE webhooks ADD COLUMN disabled_because {text}"),
        format!("ALTER TABLE webhooks ADD COLUMN last_error {text}"),
        "ALTER TABLE webhooks ADD COLUMN failing_since BIGINT".into(),
    ]
}

/// A node of 0.1.0 would write without these locks. The column's new name stops its writes, and leaves its redirects working.
fn add_named_locks(dialect: Dialect) -> Vec<String> {
    vec![
        format!(
            "CREATE TABLE locks (name {} PRIMARY KEY)",
            dialect.key_text(32)
        ),
        "ALTER TABLE installation RENAME COLUMN last_audit_entry TO last_audit_id".into(),
    ]
}

/// A link has a row once it has been visited. The link table keeps its two columns, unused, as a running node of 0.1.0 selects them for each redirect.
fn add_link_totals(dialect: Dialect) -> Vec<String> {
    let clustered = dialect.clustered();
    vec![
        format!(
            "CREATE TABLE link_totals (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                clicks BIGINT NOT NULL,
                bots BIGINT NOT NULL
            ) {clustered}"
        ),
        "DELETE FROM link_totals".into(),
        "INSERT INTO link_totals SELECT id, workspace_id, created_at, clicks, bots FROM links
            WHERE kind = 'link' AND (clicks > 0 OR bots > 0) ORDER BY id"
            .into(),
        "CREATE INDEX link_totals_by_clicks ON link_totals (workspace_id, clicks, created_at, id)"
            .into(),
        dialect.drop_index("links", "links_by_clicks"),
    ]
}

/// Both text columns hold JSON. An older node may not start, as it would let a password alone sign in.
fn add_second_factors(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    vec![
        format!("ALTER TABLE users ADD COLUMN second_factor {text}"),
        "ALTER TABLE users ADD COLUMN requires_second_factor SMALLINT NOT NULL DEFAULT 0".into(),
        format!("ALTER TABLE tokens ADD COLUMN origin {text}"),
    ]
}

/// `old_secrets` holds JSON.
fn add_webhook_pauses_and_old_secrets(dialect: Dialect) -> Vec<String> {
    vec![
        "ALTER TABLE webhooks ADD COLUMN paused_until BIGINT".into(),
        format!(
            "ALTER TABLE webhooks ADD COLUMN old_secrets {}",
            dialect.text()
        ),
    ]
}
