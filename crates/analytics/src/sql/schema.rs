//! The tables for clicks. A `quarter` counts quarter hours since 1970, and `data` is packed by `codec.rs`.

use hoplet_db::{Dialect, Migration, Schema};

pub(super) const SCHEMA: Schema =
    Schema { name: "clicks", migrations: &[Migration { oldest_compatible: 1, statements: first }] };

fn first(dialect: Dialect) -> Vec<String> {
    let (bytes, clustered) = (dialect.bytes(), dialect.clustered());
    vec![
        // The last batch stored from each process. The row of source 0 is the roll-up's lock.
        "CREATE TABLE click_sources (source BIGINT PRIMARY KEY, last_batch BIGINT NOT NULL)".into(),
        format!(
            "CREATE TABLE click_batches (
                id BIGINT PRIMARY KEY,
                first_quarter BIGINT NOT NULL,
                clicks BIGINT NOT NULL,
                bytes BIGINT NOT NULL,
                data {bytes} NOT NULL
            )"
        ),
        // `uncopied` is 1 until the totals have been copied to the link, and NULL from then on.
        format!(
            "CREATE TABLE click_totals (
                link_id BIGINT PRIMARY KEY,
                clicks BIGINT NOT NULL,
                bots BIGINT NOT NULL,
                uncopied SMALLINT
            ) {clustered}"
        ),
        format!(
            "CREATE INDEX click_totals_uncopied ON click_totals (uncopied, link_id) {}",
            dialect.skipping_null("uncopied")
        ),
        format!(
            "CREATE TABLE click_blocks (
                link_id BIGINT NOT NULL,
                quarter BIGINT NOT NULL,
                pass BIGINT NOT NULL,
                workspace_id BIGINT NOT NULL,
                domain_id BIGINT NOT NULL,
                clicks BIGINT NOT NULL,
                bots BIGINT NOT NULL,
                data {bytes} NOT NULL,
                PRIMARY KEY (link_id, quarter, pass)
            )"
        ),
        format!("CREATE TABLE click_details (id BIGINT PRIMARY KEY, data {bytes} NOT NULL)"),
    ]
}
