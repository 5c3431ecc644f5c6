//! The tables in ClickHouse. `quarter`, `start` and `day` count quarter hours since 1970, and a
//! `linkId` of 0 is all of a workspace's links on the domain. An unknown value is NULL in a click
//! and has no row in a breakdown.

use hoplet_db::{Error, Result};
use hoplet_domain::Dimension;

use super::ClickHouse;
use super::selecting::click_dimensions;

/// Each statement is harmless when it is run again. A released migration never changes.
const MIGRATIONS: &[(i64, &[&str])] = &[
    (
        1,
        &[
            CLICKS,
            MEASUREMENTS,
            MEASURED,
            ERASED,
            SERIES,
            BREAKDOWNS,
            TO_SERIES,
            TO_BREAKDOWNS,
        ],
    ),
    (
        1,
        &[
            MEASURED_PARTS,
            HOURLY_VISITORS,
            TO_HOURLY_VISITORS,
            FILL_HOURLY_VISITORS,
        ],
    ),
    (
        1,
        // Replicated tables, and those of ClickHouse Cloud, have a window of their own, by default as short as an hour.
        &[
            "ALTER TABLE clicks MODIFY SETTING replicated_deduplication_window = 10000, replicated_deduplication_window_seconds = 604800",
            "ALTER TABLE series MODIFY SETTING replicated_deduplication_window = 10000, replicated_deduplication_window_seconds = 604800",
            "ALTER TABLE breakdowns MODIFY SETTING replicated_deduplication_window = 10000, replicated_deduplication_window_seconds = 604800",
        ],
    ),
];

const VERSIONS: &str = "CREATE TABLE IF NOT EXISTS schema_versions (version Int64, oldestCompatible Int64) ENGINE = MergeTree ORDER BY version";

/// An insert that is repeated within the window, with the same token, adds nothing.
const CLICKS: &str = "
    CREATE TABLE IF NOT EXISTS clicks (
        time DateTime64(3, 'UTC') CODEC(Delta, ZSTD),
        workspaceId Int64, domainId Int64, linkId Int64, nonce UInt32,
        bot LowCardinality(Nullable(String)),
        visitor Nullable(UInt64), ipHash Nullable(UInt64), ip Nullable(String),
        userAgent Nullable(String) CODEC(ZSTD), referrerUrl Nullable(String) CODEC(ZSTD),
        country LowCardinality(Nullable(String)), region LowCardinality(Nullable(String)),
        city LowCardinality(Nullable(String)), isp LowCardinality(Nullable(String)),
        network LowCardinality(Nullable(String)), device LowCardinality(Nullable(String)),
        os LowCardinality(Nullable(String)), browser LowCardinality(Nullable(String)),
        language LowCardinality(Nullable(String)), referrer LowCardinality(Nullable(String)),
        source LowCardinality(Nullable(String)), alias LowCardinality(Nullable(String)),
        variant LowCardinality(Nullable(String)),
        quarter Int64 ALIAS intDiv(toUnixTimestamp64Milli(time), 900000)
    ) ENGINE = MergeTree PARTITION BY toDate(time) ORDER BY (workspaceId, linkId, time)
    SETTINGS non_replicated_deduplication_window = 10000";

/// A click may have several, and a repeat changes nothing.
const MEASUREMENTS: &str = "
    CREATE TABLE IF NOT EXISTS measurements (
        time DateTime64(3, 'UTC'), linkId Int64, nonce UInt32,
        screen Nullable(String), network Nullable(String), milliseconds Nullable(UInt32), wentOn Bool
    ) ENGINE = MergeTree PARTITION BY toDate(time) ORDER BY (linkId, time)";

/// What is kept of the measurements when their clicks go. `located` is the network that the address
/// gave.
const MEASURED: &str = "
    CREATE TABLE IF NOT EXISTS measured (
        workspaceId Int64, linkId Int64, quarter Int64, domainId Int64, screen String, network String, located String,
        clicks UInt64, timed UInt64, bounced UInt64, milliseconds UInt64
    ) ENGINE = ReplacingMergeTree(clicks) ORDER BY (workspaceId, linkId, quarter, domainId, screen, network, located)";

/// Nothing can be taken out of a sketch, so for these days a workspace is added up from its links.
const ERASED: &str = "
    CREATE TABLE IF NOT EXISTS erased_days (workspaceId Int64, day Int64)
    ENGINE = ReplacingMergeTree ORDER BY (workspaceId, day)";

/// The sketches are exact up to 2,048.
const SERIES: &str = "
    CREATE TABLE IF NOT EXISTS series (
        workspaceId Int64, linkId Int64, span UInt8, start Int64, domainId Int64,
        clicks SimpleAggregateFunction(sum, UInt64), bots SimpleAggregateFunction(sum, UInt64),
        visitors AggregateFunction(uniqCombined64(16), UInt64), ips AggregateFunction(uniqCombined64(16), UInt64)
    ) ENGINE = AggregatingMergeTree PARTITION BY intDiv(start, 96 * 32) ORDER BY (workspaceId, linkId, span, start, domainId)
    SETTINGS non_replicated_deduplication_window = 10000, index_granularity = 256";

const BREAKDOWNS: &str = "
    CREATE TABLE IF NOT EXISTS breakdowns (
        workspaceId Int64, linkId Int64, day Int64, domainId Int64, dimension LowCardinality(String), value String,
        clicks UInt64
    ) ENGINE = SummingMergeTree PARTITION BY intDiv(day, 96 * 32) ORDER BY (workspaceId, linkId, day, domainId, dimension, value)
    SETTINGS non_replicated_deduplication_window = 10000";

const TO_SERIES: &str = "
    CREATE MATERIALIZED VIEW IF NOT EXISTS to_series TO series AS
    SELECT workspaceId, owner AS linkId, span, quarter - quarter % span AS start, domainId,
        countIf(isPerson) AS clicks, countIf(NOT isPerson) AS bots,
        uniqCombined64StateIf(16)(assumeNotNull(visitor), isPerson AND visitor IS NOT NULL) AS visitors,
        uniqCombined64StateIf(16)(assumeNotNull(ipHash), isPerson AND ipHash IS NOT NULL) AS ips
    FROM (
        SELECT workspaceId, domainId, visitor, ipHash, toUInt8(bot IS NULL) AS isPerson,
            intDiv(toUnixTimestamp64Milli(time), 900000) AS quarter, arrayJoin([linkId, 0]) AS owner, arrayJoin([1, 96]) AS span
        FROM clicks
    )
    GROUP BY workspaceId, owner, span, start, domainId";

const TO_BREAKDOWNS: &str = "
    CREATE MATERIALIZED VIEW IF NOT EXISTS to_breakdowns TO breakdowns AS
    SELECT workspaceId, arrayJoin([link, 0]) AS linkId, day, domainId, dimension, value, clicks
    FROM (
        SELECT workspaceId, linkId AS link, intDiv(toUnixTimestamp64Milli(time), 86400000) * 96 AS day, domainId,
            dimension, assumeNotNull(known) AS value, count() AS clicks
        FROM clicks
        ARRAY JOIN
            ['link', 'country', 'region', 'city', 'isp', 'network', 'device', 'os', 'browser', 'language', 'referrer',
                'source', 'alias', 'variant'] AS dimension,
            CAST([toString(linkId), country, region, city, isp, network, device, os, browser, language, referrer,
                source, alias, variant] AS Array(Nullable(String))) AS known
        WHERE bot IS NULL AND known IS NOT NULL
        GROUP BY workspaceId, link, day, domainId, dimension, value
    )";

const MEASURED_PARTS: &str = "ALTER TABLE measurements ADD COLUMN IF NOT EXISTS part UInt8";

/// Merging sketches is most of a report's time, and in most zones a day is made of whole hours.
const HOURLY_VISITORS: &str = "
    CREATE TABLE IF NOT EXISTS hourly_visitors (
        workspaceId Int64, linkId Int64, start Int64, domainId Int64,
        visitors AggregateFunction(uniqCombined64(16), UInt64)
    ) ENGINE = AggregatingMergeTree PARTITION BY intDiv(start, 96 * 32) ORDER BY (workspaceId, linkId, start, domainId)
    SETTINGS index_granularity = 128";

/// A visitor who is added twice counts once, so neither a repeated insert nor an overlap with the next statement does harm.
const TO_HOURLY_VISITORS: &str = "
    CREATE MATERIALIZED VIEW IF NOT EXISTS to_hourly_visitors TO hourly_visitors AS
    SELECT workspaceId, owner AS linkId, start, domainId, uniqCombined64State(16)(assumeNotNull(visitor)) AS visitors
    FROM (
        SELECT workspaceId, domainId, visitor, arrayJoin([linkId, 0]) AS owner,
            intDiv(toUnixTimestamp64Milli(time), 3600000) * 4 AS start
        FROM clicks WHERE bot IS NULL AND visitor IS NOT NULL
    )
    GROUP BY workspaceId, owner, start, domainId";

/// The table merges the quarter hours by itself. Small blocks bound the memory, as a sketch can take 48 KiB.
const FILL_HOURLY_VISITORS: &str = "
    INSERT INTO hourly_visitors
    SELECT workspaceId, linkId, start - start % 4, domainId, visitors FROM series WHERE span = 1
    SETTINGS max_block_size = 4096, min_insert_block_size_rows = 16384, max_partitions_per_insert_block = 0";

impl ClickHouse {
    /// The views must be there before the first insert, or it would be missing from them for ever.
    pub(super) async fn migrate(&self) -> Result<()> {
        let is_replicated = self.may_migrate && self.is_replicated().await?;
        if self.may_migrate {
            self.execute(with_engine(VERSIONS, is_replicated)).await?;
        }
        let stored = self
            .select_unprepared("SELECT max(version), max(oldestCompatible) FROM schema_versions")
            .await?;
        let (applied, needed): (i64, i64) = stored.first().copied().unwrap_or_default();
        let known = MIGRATIONS.len() as i64;
        if needed > known {
            return Err(Error::TooOld {
                schema: "ClickHouse",
                needed,
                known,
            });
        }
        for (version, (oldest_compatible, statements)) in (1..)
            .zip(MIGRATIONS)
            .filter(|(version, _)| *version > applied)
        {
            if !self.may_migrate {
                return Err(Error::NotMigrated("ClickHouse"));
            }
            for statement in *statements {
                self.execute(with_engine(statement, is_replicated)).await?;
            }
            self.execute(format!(
                "INSERT INTO schema_versions SELECT {version}, {oldest_compatible}"
            ))
            .await?;
        }
        self.add_new_dimensions().await
    }

    /// Such a database passes each statement on to its replicas. ClickHouse Cloud replaces the engines by itself.
    async fn is_replicated(&self) -> Result<bool> {
        let query = "SELECT engine FROM system.databases WHERE name = currentDatabase()";
        let engines: Vec<(String,)> = self.select_unprepared(query).await?;
        Ok(engines.iter().any(|(engine,)| engine == "Replicated"))
    }

    /// Each dimension that [`TO_BREAKDOWNS`] lacks gets a column and a view of its own. A node that does not know it leaves the column NULL.
    async fn add_new_dimensions(&self) -> Result<()> {
        let tables: Vec<(String,)> = self.select_unprepared("SHOW TABLES").await?;
        for name in click_dimensions().map(Dimension::name) {
            let view = format!("to_breakdowns_{name}");
            if TO_BREAKDOWNS.contains(&format!("'{name}'"))
                || tables.iter().any(|(table,)| *table == view)
            {
                continue;
            }
            if !self.may_migrate {
                return Err(Error::NotMigrated("ClickHouse"));
            }
            self.execute(format!("ALTER TABLE clicks ADD COLUMN IF NOT EXISTS {name} LowCardinality(Nullable(String))")).await?;
            self.execute(format!(
                "CREATE MATERIALIZED VIEW IF NOT EXISTS {view} TO breakdowns AS
            SELECT workspaceId, arrayJoin([link, 0]) AS linkId, day, domainId, '{name}' AS dimension, value, clicks
            FROM (
                SELECT workspaceId, linkId AS link, intDiv(toUnixTimestamp64Milli(time), 86400000) * 96 AS day, domainId,
                    CAST(assumeNotNull({name}) AS String) AS value, count() AS clicks
                FROM clicks WHERE bot IS NULL AND {name} IS NOT NULL
                GROUP BY workspaceId, link, day, domainId, value
            )"
            ))
            .await?;
        }
        Ok(())
    }
}

fn with_engine(statement: &str, is_replicated: bool) -> String {
    if is_replicated {
        statement.replace("ENGINE = ", "ENGINE = Replicated")
    } else {
        statement.into()
    }
}
