//! Users, workspaces, their credentials, and what administrators have ruled.

use hoplet_db::Dialect;

pub(super) fn accounts(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let hash = dialect.hash();
    let email = dialect.key_text(1024);
    let label = dialect.key_text(32);
    vec![
        format!(
            "CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name {text} NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            )"
        ),
        // Only the built-in administrator has no address. `identity` is a hash of the issuer and
        // the subject under which OpenID Connect knows the user.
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

pub(super) fn credentials(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let hash = dialect.hash();
    let label = dialect.key_text(32);
    let token = dialect.key_text(64);
    vec![
        // `hint` is the start of the token, by which its owner can tell keys apart. `scopes` are
        // separated by spaces, and NULL is all. `month_links` were made in `month`, such as 202601.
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
        // Statistics that anyone with the token may read: those of a link, or else of the workspace
        // within a domain and a tag. The token is kept whole, so that members can copy the address
        // again.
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

pub(super) fn rulings(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let host = dialect.key_text(255);
    let label = dialect.key_text(32);
    vec![
        // The default domain's host and URL are empty: they are whatever the public URL says, so it
        // can move. `workspaces` is a JSON array of ids, and NULL is all. `site` is JSON.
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
