//! The tables for links and accounts. Times are microseconds since 1970.
//!
//! A released migration never changes, so none refers to a constant that might.

use hoplet_db::{Dialect, Migration, Schema};

pub(crate) const SCHEMA: Schema =
    Schema { name: "links", migrations: &[Migration { oldest_compatible: 1, statements: first }] };

fn first(dialect: Dialect) -> Vec<String> {
    [accounts(dialect), links(dialect), bookkeeping(dialect)].concat()
}

fn accounts(dialect: Dialect) -> Vec<String> {
    let (text, hash) = (dialect.text(), dialect.hash());
    let (email, host) = (dialect.key_text(1024), dialect.key_text(255));
    vec![
        format!(
            "CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name {text} NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        // Only the built-in administrator has no address.
        format!(
            "CREATE TABLE users (
                id BIGINT PRIMARY KEY,
                email {email} UNIQUE,
                is_administrator SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        // The default domain's host is empty: it is whatever the public URL says, so it can move.
        format!(
            "CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host {host} NOT NULL UNIQUE,
                created_at BIGINT NOT NULL
            )"
        ),
        // `hint` is the start of the token, by which its owner can tell keys apart.
        format!(
            "CREATE TABLE api_keys (
                id BIGINT PRIMARY KEY,
                token_hash {hash} NOT NULL UNIQUE,
                hint {text} NOT NULL,
                name {text} NOT NULL,
                user_id BIGINT NOT NULL,
                workspace_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                FOREIGN KEY (user_id) REFERENCES users (id),
                FOREIGN KEY (workspace_id) REFERENCES workspaces (id)
            )"
        ),
    ]
}

fn links(dialect: Dialect) -> Vec<String> {
    let (text, clustered) = (dialect.text(), dialect.clustered());
    let (folded, code, word) = (dialect.key_text(1024), dialect.key_text(512), dialect.key_text(128));
    let label = dialect.key_text(16);
    // One row per name. Its `kind` is 'link', 'alias' (a further name of the link at `target_code`)
    // or 'tombstone'. Only a 'link' fills the columns from `url` on. `idle_since` is its expiry, if
    // that is what starts its retention.
    let definition = format!(
        "folded_code {folded} NOT NULL,
        domain_id BIGINT NOT NULL,
        code {code} NOT NULL,
        any_case SMALLINT,
        kind {label} NOT NULL,
        style {label} NOT NULL,
        id BIGINT NOT NULL,
        workspace_id BIGINT NOT NULL,
        created_by BIGINT NOT NULL,
        created_at BIGINT NOT NULL,
        updated_at BIGINT NOT NULL,
        clicks BIGINT NOT NULL DEFAULT 0,
        bots BIGINT NOT NULL DEFAULT 0,
        target_domain_id BIGINT,
        target_code {code},
        url {text},
        title {text},
        tags {text},
        expires_at BIGINT,
        active_from BIGINT,
        fallback_url {text},
        redirect_status SMALLINT,
        cache_seconds INTEGER,
        forward_query SMALLINT,
        tracking {label},
        deleted_at BIGINT,
        idle_since BIGINT,
        reuse_digest BIGINT,
        words {text},
        PRIMARY KEY (folded_code, domain_id, code)"
    );
    let sparse = |column| dialect.skipping_null(column);
    let mut statements = dialect.create_hash_partitioned("links", "folded_code", &definition);
    statements.extend([
        // `any_case` is 1 or NULL, so at most one name answers to all spellings of a code.
        format!(
            "CREATE UNIQUE INDEX links_any_case ON links (folded_code, domain_id, any_case) {}",
            sparse("any_case")
        ),
        "CREATE INDEX links_by_id ON links (id)".into(),
        "CREATE INDEX links_by_age ON links (workspace_id, created_at, id)".into(),
        "CREATE INDEX links_by_clicks ON links (workspace_id, clicks, created_at, id)".into(),
        format!(
            "CREATE INDEX links_by_digest ON links (reuse_digest, created_at) {}",
            sparse("reuse_digest")
        ),
        format!("CREATE INDEX links_by_idleness ON links (idle_since) {}", sparse("idle_since")),
        format!("CREATE INDEX links_by_deletion ON links (deleted_at) {}", sparse("deleted_at")),
    ]);
    statements.extend([("link_words", word), ("link_tags", folded)].map(|(table, term)| {
        format!(
            "CREATE TABLE {table} (
                workspace_id BIGINT NOT NULL,
                term {term} NOT NULL,
                link_id BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, link_id)
            ) {clustered}"
        )
    }));
    statements
}

fn bookkeeping(dialect: Dialect) -> Vec<String> {
    let (hash, bytes, folded) = (dialect.hash(), dialect.bytes(), dialect.key_text(1024));
    let clustered = dialect.clustered();
    vec![
        // One row. Its lock orders all writes, which is what leaves the change feed without gaps.
        format!(
            "CREATE TABLE installation (
                id BIGINT PRIMARY KEY,
                code_key {hash} NOT NULL,
                secret {hash} NOT NULL,
                next_code_number BIGINT NOT NULL,
                last_change BIGINT NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        format!(
            "CREATE TABLE changes (
                number BIGINT PRIMARY KEY,
                domain_id BIGINT NOT NULL,
                folded_code {folded} NOT NULL
            ) {clustered}"
        ),
        // A batch's answer can be larger than MySQL takes at once, so it is kept in parts.
        format!(
            "CREATE TABLE idempotency_records (
                id {hash} NOT NULL,
                part SMALLINT NOT NULL,
                fingerprint {hash} NOT NULL,
                status SMALLINT NOT NULL,
                body {bytes} NOT NULL,
                expires_at BIGINT NOT NULL,
                PRIMARY KEY (id, part)
            )"
        ),
        "CREATE INDEX idempotency_records_by_expiry ON idempotency_records (expires_at)".into(),
    ]
}
