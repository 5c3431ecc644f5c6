//! The tables for links and accounts. Times are microseconds since 1970.
//!
//! A released migration never changes, so none refers to a constant that might.

use hoplet_db::{Dialect, Migration, Schema};

pub(crate) const SCHEMA: Schema =
    Schema { name: "links", migrations: &[Migration { oldest_compatible: 1, statements: first }] };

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

fn accounts(dialect: Dialect) -> Vec<String> {
    let (text, hash, email, label) =
        (dialect.text(), dialect.hash(), dialect.key_text(1024), dialect.key_text(32));
    vec![
        format!(
            "CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name {text} NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        // Only the built-in administrator has no address. `identity` is a hash of the issuer and the
        // subject under which OpenID Connect knows the user.
        format!(
            "CREATE TABLE users (
                id BIGINT PRIMARY KEY,
                email {email} UNIQUE,
                identity {hash} UNIQUE,
                home_workspace_id BIGINT NOT NULL,
                password_hash {text},
                is_email_verified SMALLINT NOT NULL,
                is_administrator SMALLINT NOT NULL,
                is_trusted SMALLINT NOT NULL,
                is_disabled SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX users_by_age ON users (created_at, id)".into(),
        "CREATE INDEX users_by_trust ON users (is_trusted, id)".into(),
        format!(
            "CREATE TABLE members (
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                role {label} NOT NULL,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, user_id)
            )"
        ),
        "CREATE INDEX members_by_user ON members (user_id)".into(),
        // `workspace_id` is 0 for what concerns the whole installation. `details` is JSON.
        format!(
            "CREATE TABLE audit_log (
                created_at BIGINT NOT NULL,
                id BIGINT NOT NULL,
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                via {label} NOT NULL,
                key_id BIGINT,
                action {label} NOT NULL,
                subject {text} NOT NULL,
                details {text} NOT NULL,
                PRIMARY KEY (created_at, id)
            )"
        ),
        "CREATE INDEX audit_log_by_workspace ON audit_log (workspace_id, created_at, id)".into(),
    ]
}

fn credentials(dialect: Dialect) -> Vec<String> {
    let (text, hash, label, token) =
        (dialect.text(), dialect.hash(), dialect.key_text(32), dialect.key_text(64));
    vec![
        // `hint` is the start of the token, by which its owner can tell keys apart. `scopes` are separated
        // by spaces, and NULL is all. `month_links` were made in `month`, such as 202601.
        format!(
            "CREATE TABLE api_keys (
                id BIGINT PRIMARY KEY,
                token_hash {hash} NOT NULL UNIQUE,
                hint {text} NOT NULL,
                name {text} NOT NULL,
                user_id BIGINT NOT NULL,
                workspace_id BIGINT NOT NULL,
                scopes {text},
                quota BIGINT,
                month BIGINT NOT NULL DEFAULT 0,
                month_links BIGINT NOT NULL DEFAULT 0,
                expires_at BIGINT,
                last_used_at BIGINT,
                created_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX api_keys_by_workspace ON api_keys (workspace_id)".into(),
        // Sessions, tickets, reset links and set-up links.
        format!(
            "CREATE TABLE tokens (
                token_hash {hash} PRIMARY KEY,
                purpose {label} NOT NULL,
                user_id BIGINT NOT NULL,
                expires_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX tokens_by_user ON tokens (user_id, purpose, expires_at)".into(),
        "CREATE INDEX tokens_by_expiry ON tokens (expires_at)".into(),
        format!(
            "CREATE TABLE invitations (
                id BIGINT PRIMARY KEY,
                token_hash {hash} NOT NULL UNIQUE,
                workspace_id BIGINT NOT NULL,
                role {label} NOT NULL,
                email {text},
                created_by BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                expires_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX invitations_by_workspace ON invitations (workspace_id)".into(),
        // Statistics that anyone with the token may read: those of a link, or else of the workspace within
        // a domain and a tag. The token is kept whole, so that members can copy the address again.
        format!(
            "CREATE TABLE shares (
                id BIGINT PRIMARY KEY,
                token {token} NOT NULL UNIQUE,
                name {text} NOT NULL,
                workspace_id BIGINT NOT NULL,
                link_id BIGINT,
                domain_id BIGINT,
                tag {text},
                created_by BIGINT NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX shares_by_workspace ON shares (workspace_id)".into(),
    ]
}

fn rulings(dialect: Dialect) -> Vec<String> {
    let (text, host, label) = (dialect.text(), dialect.key_text(255), dialect.key_text(32));
    vec![
        // The default domain's host and URL are empty: they are whatever the public URL says, so it can
        // move. `workspaces` is a JSON array of ids, and NULL is all. `site` is JSON.
        format!(
            "CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host {host} NOT NULL UNIQUE,
                url {text} NOT NULL,
                workspaces {text},
                interstitial SMALLINT NOT NULL,
                site {text},
                created_at BIGINT NOT NULL
            )"
        ),
        // `target` is an id, a host or a network, and `label` the same for people.
        format!(
            "CREATE TABLE blocks (
                id BIGINT PRIMARY KEY,
                kind {label} NOT NULL,
                target {host} NOT NULL,
                label {text} NOT NULL,
                reason {text},
                created_at BIGINT NOT NULL,
                UNIQUE (kind, target)
            )"
        ),
        "CREATE INDEX blocks_by_age ON blocks (created_at, id)".into(),
        format!(
            "CREATE TABLE reports (
                id BIGINT PRIMARY KEY,
                link_id BIGINT NOT NULL,
                url {text} NOT NULL,
                reason {label} NOT NULL,
                details {text},
                contact {text},
                status {label} NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX reports_by_status ON reports (status, created_at, id)".into(),
        "CREATE INDEX reports_by_link ON reports (link_id)".into(),
    ]
}

fn links(dialect: Dialect) -> Vec<String> {
    let (text, clustered) = (dialect.text(), dialect.clustered());
    let (folded, code, word) = (dialect.key_text(1024), dialect.key_text(512), dialect.key_text(128));
    let label = dialect.key_text(16);
    // One row per name. Its `kind` is 'link', 'alias' (a further name of the link at `target_code`)
    // or 'tombstone'. Only a 'link' fills the columns from `url` on, but a tombstone's `routing` says if it
    // forwarded paths. An alias has its link's id, and keeps its
    // name taken after it has left the link's `aliases`. `idle_since` is an expiry that starts the retention.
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
        uses BIGINT NOT NULL DEFAULT 0,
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
        author BIGINT,
        interstitial SMALLINT,
        guards {text},
        routing {text},
        aliases {text},
        inspection {text},
        version BIGINT,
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
        format!("CREATE INDEX links_by_expiry ON links (expires_at, id) {}", sparse("expires_at")),
        // One row for each change, by the version that it made. Both sets of options are JSON.
        format!(
            "CREATE TABLE link_versions (
                link_id BIGINT NOT NULL,
                version BIGINT NOT NULL,
                action {label} NOT NULL,
                user_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                options_before {text} NOT NULL,
                options_after {text} NOT NULL,
                PRIMARY KEY (link_id, version)
            )"
        ),
    ]);
    // A tag's `name` is as it was typed, and NULL on a deleted link.
    let tag = format!("name {code},");
    statements.extend([("link_words", word, ""), ("link_tags", folded, &tag)].map(|(table, term, more)| {
        format!(
            "CREATE TABLE {table} (
                workspace_id BIGINT NOT NULL,
                term {term} NOT NULL,
                link_id BIGINT NOT NULL,
                {more}
                PRIMARY KEY (workspace_id, term, link_id)
            ) {clustered}"
        )
    }));
    statements
}

fn bookkeeping(dialect: Dialect) -> Vec<String> {
    let (hash, bytes, folded) = (dialect.hash(), dialect.bytes(), dialect.key_text(1024));
    let (clustered, label) = (dialect.clustered(), dialect.key_text(32));
    vec![
        // One row. Its lock orders all writes, which is what leaves the change feed without gaps.
        // The two versions tell nodes to read the domains and blocks again, and to forget cached credentials.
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
        // `stamp` is random, and tells this change from one that had its number before a failover or a restore.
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
        // Of jobs, and of the node numbers in snowflake codes.
        format!(
            "CREATE TABLE leases (name {label} PRIMARY KEY, holder BIGINT NOT NULL, expires_at BIGINT NOT NULL)"
        ),
        // Random codes that no node has claimed. The random `id` keeps a claim's codes unrelated.
        format!("CREATE TABLE code_pool (id BIGINT PRIMARY KEY, code {label} NOT NULL) {clustered}"),
        // What a CDN must forget. `link_id` 0 is everything.
        "CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL)".into(),
        // The links whose destinations are to be fetched.
        "CREATE TABLE inspections (link_id BIGINT PRIMARY KEY, due_at BIGINT NOT NULL)".into(),
        "CREATE INDEX inspections_by_time ON inspections (due_at)".into(),
        // How far a job has got, as JSON.
        format!("CREATE TABLE bookmarks (name {label} PRIMARY KEY, place {} NOT NULL)", dialect.text()),
    ]
}

fn webhooks(dialect: Dialect) -> Vec<String> {
    let (text, label) = (dialect.text(), dialect.key_text(32));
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
