//! What nodes and jobs keep track of.

use hoplet_db::Dialect;

pub(super) fn bookkeeping(dialect: Dialect) -> Vec<String> {
    let hash = dialect.hash();
    let bytes = dialect.bytes();
    let folded = dialect.key_text(1024);
    let clustered = dialect.clustered();
    let label = dialect.key_text(32);
    vec![
        // The table has one row. A commit locks it last, which is what leaves the change feed
        // without gaps. The two versions tell nodes to read the domains and blocks again, and to
        // forget cached credentials.
        format!(
            "CREATE TABLE installation (
                id BIGINT PRIMARY KEY,
                code_key {hash} NOT NULL,
                secret {hash} NOT NULL,
                next_code_number BIGINT NOT NULL,
                last_change BIGINT NOT NULL,
                last_stamp BIGINT NOT NULL,
                last_audit_entry BIGINT NOT NULL,
                policy_version BIGINT NOT NULL,
                access_version BIGINT NOT NULL,
                has_had_keys SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        // `stamp` is random, and tells this change from one that had its number before a failover
        // or a restore.
        format!(
            "CREATE TABLE changes (
                number BIGINT PRIMARY KEY,
                stamp BIGINT NOT NULL,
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
        // These are the leases of jobs, and of the node numbers in snowflake codes.
        format!(
            "CREATE TABLE leases (name {label} PRIMARY KEY, holder BIGINT NOT NULL, expires_at BIGINT NOT NULL)"
        ),
        // This table and `installation.next_code_number` are not used, as a rollback would bring
        // their codes back.
        format!(
            "CREATE TABLE code_pool (id BIGINT PRIMARY KEY, code {label} NOT NULL) {clustered}"
        ),
        // What a CDN must forget. `link_id` 0 is everything.
        "CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL)".into(),
        // The links whose destinations are to be fetched.
        "CREATE TABLE inspections (link_id BIGINT PRIMARY KEY, due_at BIGINT NOT NULL)".into(),
        "CREATE INDEX inspections_by_time ON inspections (due_at)".into(),
        // How far a job has got, as JSON.
        format!(
            "CREATE TABLE bookmarks (name {label} PRIMARY KEY, place {} NOT NULL)",
            dialect.text()
        ),
    ]
}

pub(super) fn webhooks(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let label = dialect.key_text(32);
    vec![
        // `events` are separated by spaces. `last_click` is the id of the last one that was sent.
        format!(
            "CREATE TABLE webhooks (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                url {text} NOT NULL,
                secret {text} NOT NULL,
                events {text} NOT NULL,
                is_enabled SMALLINT NOT NULL,
                last_click {text} NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX webhooks_by_workspace ON webhooks (workspace_id)".into(),
        // `due_at` is NULL once it has succeeded or been given up. `attempts` is JSON.
        format!(
            "CREATE TABLE deliveries (
                id BIGINT PRIMARY KEY,
                webhook_id BIGINT NOT NULL,
                event {label} NOT NULL,
                body {text} NOT NULL,
                due_at BIGINT,
                failures BIGINT NOT NULL,
                attempts {text} NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, created_at, id)".into(),
        format!(
            "CREATE INDEX deliveries_by_turn ON deliveries (webhook_id, due_at, id) {}",
            dialect.skipping_null("due_at")
        ),
        format!(
            "CREATE INDEX deliveries_by_time ON deliveries (due_at, webhook_id) {}",
            dialect.skipping_null("due_at")
        ),
        "CREATE INDEX deliveries_by_age ON deliveries (created_at)".into(),
    ]
}
