//! Links, their versions, and the words and tags that lead to them.

use hoplet_db::Dialect;

pub(super) fn links(dialect: Dialect) -> Vec<String> {
    let text = dialect.text();
    let clustered = dialect.clustered();
    let folded = dialect.key_text(1024);
    let code = dialect.key_text(512);
    let word = dialect.key_text(128);
    let label = dialect.key_text(16);
    // The table has one row per name. Its `kind` is 'link', 'alias' (an alias of the link at
    // `target_code`) or 'tombstone'. Only a 'link' fills the columns from `url` on, but a
    // tombstone's `routing` says if it forwarded paths. An alias has its link's id, and keeps its
    // name taken after it has left the link's `aliases`. `idle_since` is an expiry that starts the
    // retention.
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
        format!(
            "CREATE INDEX links_by_idleness ON links (idle_since) {}",
            sparse("idle_since")
        ),
        format!(
            "CREATE INDEX links_by_deletion ON links (deleted_at) {}",
            sparse("deleted_at")
        ),
        format!(
            "CREATE INDEX links_by_expiry ON links (expires_at, id) {}",
            sparse("expires_at")
        ),
        // The table has one row for each change, by the version that it made. Both sets of options
        // are JSON.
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
        // Bit n of `members` is the link whose id is 63 times `block` plus n.
        format!(
            "CREATE TABLE link_words (
                workspace_id BIGINT NOT NULL,
                term {word} NOT NULL,
                block BIGINT NOT NULL,
                members BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, block)
            ) {clustered}"
        ),
        // `term` is the folded tag. `name` is as it was typed, and NULL on a deleted link.
        format!(
            "CREATE TABLE link_tags (
                workspace_id BIGINT NOT NULL,
                term {folded} NOT NULL,
                link_id BIGINT NOT NULL,
                name {code},
                PRIMARY KEY (workspace_id, term, link_id)
            ) {clustered}"
        ),
    ]);
    statements
}
