//! The tables for clicks. Columns that end in `_at` are milliseconds since 1970; `start`, `day` and
//! `raw_from` count quarter hours since then. The folder `encoding` has the formats of the bytes.

use hoplet_db::{Dialect, Migration, Schema};

pub(crate) const SCHEMA: Schema = Schema {
    name: "clicks",
    migrations: &[
        Migration {
            oldest_compatible: 1,
            statements: first,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_delayed_clicks,
        },
        Migration {
            oldest_compatible: 1,
            statements: add_index_of_imports,
        },
        Migration {
            oldest_compatible: 4,
            statements: add_segments,
        },
        Migration {
            oldest_compatible: 4,
            statements: add_conversions,
        },
        Migration {
            oldest_compatible: 4,
            statements: add_open_batches,
        },
    ],
};

fn first(dialect: Dialect) -> Vec<String> {
    [arriving(dialect), raw(dialect), lasting(dialect)].concat()
}

fn arriving(dialect: Dialect) -> Vec<String> {
    let bytes = dialect.bytes();
    vec![
        // The last batch stored from each process.
        "CREATE TABLE click_sources (source BIGINT PRIMARY KEY, last_batch BIGINT NOT NULL)".into(),
        format!(
            "CREATE TABLE click_batches (
                id BIGINT PRIMARY KEY,
                last_at BIGINT NOT NULL,
                clicks BIGINT NOT NULL,
                bytes BIGINT NOT NULL,
                data {bytes} NOT NULL
            )"
        ),
        // What batches with many links have yet to add to `click_totals`.
        format!(
            "CREATE TABLE click_tallies (id BIGINT PRIMARY KEY, links BIGINT NOT NULL, data {bytes} NOT NULL)"
        ),
    ]
}

fn raw(dialect: Dialect) -> Vec<String> {
    let bytes = dialect.bytes();
    // `length` is the milliseconds from the first click to the last. `clicks` leaves the bots out.
    // `summarised` says whether the clicks are in their link's summaries. They are always in their
    // workspace's.
    let blocks = format!(
        "link_id BIGINT NOT NULL,
        first_at BIGINT NOT NULL,
        number BIGINT NOT NULL,
        month INTEGER NOT NULL,
        length INTEGER NOT NULL,
        workspace_id BIGINT NOT NULL,
        domain_id BIGINT NOT NULL,
        summarised SMALLINT NOT NULL,
        clicks SMALLINT NOT NULL,
        data {bytes} NOT NULL,
        PRIMARY KEY (link_id, first_at, number, month)"
    );
    vec![
        // The table has one row, which is locked by whoever changes raw clicks or summaries.
        "CREATE TABLE click_state (
            id BIGINT PRIMARY KEY,
            last_block BIGINT NOT NULL,
            latest_at BIGINT NOT NULL,
            raw_from BIGINT NOT NULL
        )"
        .into(),
        dialect.create_list_partitioned("click_blocks", "month", &blocks),
        "CREATE INDEX click_blocks_by_workspace ON click_blocks (workspace_id, first_at, number)".into(),
        // The months that have a partition, and the days that have raw clicks.
        "CREATE TABLE click_months (month BIGINT PRIMARY KEY)".into(),
        "CREATE TABLE click_days (day BIGINT NOT NULL, workspace_id BIGINT NOT NULL, PRIMARY KEY (day, workspace_id))".into(),
        // `last_at` is no earlier than the last click that refers to the detail.
        format!("CREATE TABLE click_details (id BIGINT PRIMARY KEY, last_at BIGINT NOT NULL, data {bytes} NOT NULL)"),
    ]
}

fn lasting(dialect: Dialect) -> Vec<String> {
    let bytes = dialect.bytes();
    let clustered = dialect.clustered();
    let code = dialect.key_text(512);
    vec![
        // `uncopied` is 1 until the totals have been copied to the link, and NULL from then on.
        // `imported` is the total that another product gave. `logged` of those came from its log,
        // up to number `last_logged`, and are counted as visits.
        format!(
            "CREATE TABLE click_totals (
                link_id BIGINT PRIMARY KEY,
                clicks BIGINT NOT NULL,
                bots BIGINT NOT NULL,
                uncopied SMALLINT,
                imported BIGINT,
                logged BIGINT NOT NULL DEFAULT 0,
                last_logged BIGINT NOT NULL DEFAULT 0
            ) {clustered}"
        ),
        format!("CREATE INDEX click_totals_uncopied ON click_totals (uncopied, link_id) {}", dialect.skipping_null("uncopied")),
        // `link_id` 0 is all of a workspace's links on the domain. `span` is 1 quarter hour or 96.
        format!(
            "CREATE TABLE click_summaries (
                workspace_id BIGINT NOT NULL,
                link_id BIGINT NOT NULL,
                span BIGINT NOT NULL,
                start BIGINT NOT NULL,
                domain_id BIGINT NOT NULL,
                clicks BIGINT NOT NULL,
                visitors {bytes} NOT NULL,
                extras {bytes} NOT NULL,
                breakdowns {bytes},
                PRIMARY KEY (workspace_id, link_id, span, start, domain_id)
            )"
        ),
        "CREATE INDEX click_summaries_by_time ON click_summaries (workspace_id, span, start, link_id, domain_id)".into(),
        // Days whose workspace summaries still hold clicks that were erased.
        "CREATE TABLE click_repairs (day BIGINT NOT NULL, workspace_id BIGINT NOT NULL, PRIMARY KEY (day, workspace_id))".into(),
        format!(
            "CREATE TABLE missing_codes (
                domain_id BIGINT NOT NULL,
                code {code} NOT NULL,
                visits BIGINT NOT NULL,
                last_at BIGINT NOT NULL,
                PRIMARY KEY (domain_id, code)
            )"
        ),
    ]
}

/// `webhook_id` is 0 until the clicks are assigned. `is_stored` is 0 while they are on their way to
/// ClickHouse.
fn add_delayed_clicks(dialect: Dialect) -> Vec<String> {
    let bytes = dialect.bytes();
    vec![
        format!(
            "CREATE TABLE click_delays (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                webhook_id BIGINT NOT NULL,
                is_stored SMALLINT NOT NULL,
                first_at BIGINT NOT NULL,
                last_at BIGINT NOT NULL,
                data {bytes} NOT NULL
            )"
        ),
        "CREATE INDEX click_delays_by_webhook ON click_delays (webhook_id, first_at)".into(),
    ]
}

fn add_index_of_imports(dialect: Dialect) -> Vec<String> {
    vec![format!(
        "CREATE INDEX click_totals_imported ON click_totals (imported) {}",
        dialect.skipping_null("imported")
    )]
}

/// `upgrade.rs` moves the clicks over afterwards, a little at a time.
fn add_segments(dialect: Dialect) -> Vec<String> {
    let bytes = dialect.bytes();
    let clustered = dialect.clustered();
    let mut statements = vec![
        // A running node of 0.1.0 goes on storing batches. The new name stops it from rolling them up, and from reporting on a part of the clicks.
        "ALTER TABLE click_blocks RENAME TO old_click_blocks".into(),
        "CREATE TABLE old_click_days (day BIGINT NOT NULL, workspace_id BIGINT NOT NULL, PRIMARY KEY (day, workspace_id))".into(),
        "DELETE FROM old_click_days".into(),
        "INSERT INTO old_click_days SELECT day, workspace_id FROM click_days".into(),
        // The segments that were sorted together have the same `run`. `summarised` says whether the clicks are in their links' summaries. They are always in their workspace's.
        format!(
            "CREATE TABLE click_segments (
                workspace_id BIGINT NOT NULL,
                day BIGINT NOT NULL,
                number BIGINT NOT NULL,
                run BIGINT NOT NULL,
                first_link BIGINT NOT NULL,
                last_link BIGINT NOT NULL,
                first_at BIGINT NOT NULL,
                last_at BIGINT NOT NULL,
                visits BIGINT NOT NULL,
                summarised SMALLINT NOT NULL,
                PRIMARY KEY (workspace_id, day, number)
            ) {clustered}"
        ),
        "CREATE INDEX click_segments_by_time ON click_segments (day, last_at)".into(),
        format!("CREATE TABLE click_segment_data (number BIGINT PRIMARY KEY, links {bytes} NOT NULL, data {bytes} NOT NULL)"),
        // These arrived after their click's segment was written.
        format!(
            "CREATE TABLE click_measurements (
                segment BIGINT NOT NULL,
                link_id BIGINT NOT NULL,
                clicked_at BIGINT NOT NULL,
                nonce BIGINT NOT NULL,
                data {bytes} NOT NULL,
                PRIMARY KEY (segment, link_id, clicked_at, nonce)
            ) {clustered}"
        ),
        // The days whose runs may need merging, from the quarter hour `due` on.
        "CREATE TABLE click_merges (
            day BIGINT NOT NULL,
            workspace_id BIGINT NOT NULL,
            due BIGINT NOT NULL,
            PRIMARY KEY (day, workspace_id)
        )"
        .into(),
    ];
    if dialect == Dialect::Postgres {
        // The bytes are mostly random, so compressing them would only take time.
        statements
            .push("ALTER TABLE click_segment_data ALTER COLUMN data SET STORAGE EXTERNAL".into());
    }
    statements
}

/// These are copies for reports. The conversions themselves are beside the links.
fn add_conversions(dialect: Dialect) -> Vec<String> {
    let bytes = dialect.bytes();
    let clustered = dialect.clustered();
    let event = dialect.key_text(300);
    vec![
        // A day's pages do not overlap. Each starts at the click that its three `first_` columns name.
        format!(
            "CREATE TABLE conversion_pages (
                workspace_id BIGINT NOT NULL,
                day BIGINT NOT NULL,
                number BIGINT NOT NULL,
                first_link BIGINT NOT NULL,
                first_at BIGINT NOT NULL,
                first_nonce BIGINT NOT NULL,
                last_link BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, day, number)
            ) {clustered}"
        ),
        format!(
            "CREATE TABLE conversion_page_data (number BIGINT PRIMARY KEY, data {bytes} NOT NULL)"
        ),
        // `link_id` 0 is all links, and `day` -1 is all days. `summarised` says whether the next table has this link and day.
        format!(
            "CREATE TABLE conversion_totals (
                workspace_id BIGINT NOT NULL,
                link_id BIGINT NOT NULL,
                day BIGINT NOT NULL,
                summarised SMALLINT NOT NULL,
                data {bytes} NOT NULL,
                PRIMARY KEY (workspace_id, link_id, day)
            ) {clustered}"
        ),
        format!(
            "CREATE TABLE conversion_summaries (
                workspace_id BIGINT NOT NULL,
                link_id BIGINT NOT NULL,
                day BIGINT NOT NULL,
                event {event} NOT NULL,
                data {bytes} NOT NULL,
                PRIMARY KEY (workspace_id, link_id, day, event)
            )"
        ),
    ]
}

/// The column holds JSON, which `sources.rs` describes.
fn add_open_batches(dialect: Dialect) -> Vec<String> {
    vec![format!(
        "ALTER TABLE click_sources ADD COLUMN open_batches {}",
        dialect.text()
    )]
}
