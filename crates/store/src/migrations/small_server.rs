//! Certificates, mail, quotas and erasure.

use hoplet_db::Dialect;

/// `revision` is random, and new with each certificate. The challenge's columns are filled while an order is open.
pub(super) fn add_certificates(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let name = dialect.key_text(255);
    vec![
        format!(
            "CREATE TABLE certificates (
                host {name} PRIMARY KEY,
                directory {text} NOT NULL,
                revision BIGINT,
                certificate_chain {text},
                private_key {text},
                expires_at BIGINT,
                due_at BIGINT NOT NULL,
                attempted_at BIGINT NOT NULL,
                failures BIGINT NOT NULL,
                refusals BIGINT NOT NULL,
                last_error {text},
                challenge_token {name},
                challenge_answer {text}
            )"
        ),
        "CREATE INDEX certificates_by_challenge ON certificates (challenge_token)".into(),
    ]
}

/// A mail that has been sent loses its text and its `due_at`, and stays to be counted. `mail_preferences` is JSON.
pub(super) fn add_mail(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let email = dialect.key_text(1024);
    let label = dialect.key_text(32);
    vec![
        format!(
            "CREATE TABLE mails (
                id BIGINT PRIMARY KEY,
                recipient {email} NOT NULL,
                kind {label} NOT NULL,
                asked_by BIGINT,
                subject {text} NOT NULL,
                body {text} NOT NULL,
                footer {text} NOT NULL,
                due_at BIGINT,
                failures BIGINT NOT NULL,
                last_error {text},
                created_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX mails_by_recipient ON mails (recipient, kind, created_at)".into(),
        "CREATE INDEX mails_by_asker ON mails (asked_by, created_at)".into(),
        "CREATE INDEX mails_by_turn ON mails (due_at)".into(),
        "CREATE INDEX mails_by_age ON mails (created_at)".into(),
        format!("ALTER TABLE users ADD COLUMN mail_preferences {text}"),
        "ALTER TABLE users ADD COLUMN digest_due_at BIGINT".into(),
        "CREATE INDEX users_by_digest ON users (digest_due_at)".into(),
    ]
}

/// `link_ids` is JSON. An older node may not start, as it would ignore the quotas.
pub(super) fn add_quotas_and_erasure(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let label = dialect.key_text(32);
    vec![
        format!(
            "CREATE TABLE quotas (
                id BIGINT NOT NULL,
                kind {label} NOT NULL,
                links_per_month BIGINT NOT NULL,
                month BIGINT NOT NULL DEFAULT 0,
                month_links BIGINT NOT NULL DEFAULT 0,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (id, kind)
            )"
        ),
        format!(
            "CREATE TABLE click_tasks (
                id BIGINT PRIMARY KEY,
                kind {label} NOT NULL,
                workspace_id BIGINT NOT NULL,
                link_ids {text} NOT NULL,
                passes BIGINT NOT NULL,
                due_at BIGINT NOT NULL
            )"
        ),
        "CREATE INDEX click_tasks_by_turn ON click_tasks (due_at)".into(),
        "ALTER TABLE users ADD COLUMN is_deleted SMALLINT NOT NULL DEFAULT 0".into(),
    ]
}
