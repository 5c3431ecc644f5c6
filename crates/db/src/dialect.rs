//! Everything that differs between the engines.

use std::time::Duration;

use hoplet_domain::limits;
use sea_query::{Expr, ExprTrait, Func, Value};
use sqlx::mysql::MySqlDatabaseError;

use crate::Error;

const HASH_PARTITIONS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
    /// MySQL and MariaDB.
    MySql,
}

/// Column types and clauses for migrations.
impl Dialect {
    /// Text that is indexed, and compared and ordered byte by byte.
    pub fn key_text(self, max_bytes: usize) -> String {
        match self {
            Self::Sqlite => "TEXT".into(),
            Self::Postgres => r#"TEXT COLLATE "C""#.into(),
            // Even the binary collations ignore trailing spaces.
            Self::MySql => format!("VARBINARY({max_bytes})"),
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Sqlite | Self::Postgres => "TEXT",
            Self::MySql => "MEDIUMTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
        }
    }

    /// 32 bytes that can be indexed.
    pub fn hash(self) -> &'static str {
        if self == Self::MySql {
            "BINARY(32)"
        } else {
            self.bytes()
        }
    }

    pub fn bytes(self) -> &'static str {
        match self {
            Self::Sqlite => "BLOB",
            Self::Postgres => "BYTEA",
            Self::MySql => "LONGBLOB",
        }
    }

    /// Ends the definition of a table of narrow rows, to keep them in primary-key order.
    pub fn clustered(self) -> &'static str {
        if self == Self::Sqlite {
            "WITHOUT ROWID"
        } else {
            ""
        }
    }

    /// Ends the definition of an index, to leave out the rows where `column` is NULL.
    pub fn skipping_null(self, column: &str) -> String {
        if self == Self::MySql {
            String::new()
        } else {
            format!("WHERE {column} IS NOT NULL")
        }
    }

    pub fn drop_index(self, table: &str, index: &str) -> String {
        if self == Self::MySql {
            format!("DROP INDEX {index} ON {table}")
        } else {
            format!("DROP INDEX {index}")
        }
    }

    /// Creates a table that the servers split by a hash of `column`.
    pub fn create_hash_partitioned(
        self,
        table: &str,
        column: &str,
        definition: &str,
    ) -> Vec<String> {
        let create = format!("CREATE TABLE {table} ({definition})");
        match self {
            Self::Sqlite => vec![create],
            Self::MySql => vec![format!(
                "{create} PARTITION BY KEY ({column}) PARTITIONS {HASH_PARTITIONS}"
            )],
            Self::Postgres => {
                let partitions = (0..HASH_PARTITIONS).map(|number| {
                    format!(
                        "CREATE TABLE {table}_{number:02} PARTITION OF {table} \
                         FOR VALUES WITH (MODULUS {HASH_PARTITIONS}, REMAINDER {number})"
                    )
                });
                [format!("{create} PARTITION BY HASH ({column})")]
                    .into_iter()
                    .chain(partitions)
                    .collect()
            }
        }
    }
}

/// Tables that the servers split by the values of an integer column, with a partition for each.
impl Dialect {
    pub fn create_list_partitioned(self, table: &str, column: &str, definition: &str) -> String {
        let partitioning = match self {
            Self::Sqlite => String::new(),
            Self::Postgres => format!("PARTITION BY LIST ({column})"),
            // MySQL wants one partition from the start.
            Self::MySql => format!("PARTITION BY LIST ({column}) (PARTITION p0 VALUES IN (0))"),
        };
        format!("CREATE TABLE {table} ({definition}) {partitioning}")
    }

    pub(crate) fn drop_partition(
        self,
        table: &str,
        first_name: &str,
        value: i64,
    ) -> Option<String> {
        match self {
            Self::Sqlite => None,
            Self::Postgres => Some(format!("DROP TABLE IF EXISTS {first_name}_{value}")),
            Self::MySql => Some(format!("ALTER TABLE {table} DROP PARTITION p{value}")),
        }
    }
}

/// Expressions for queries.
impl Dialect {
    /// In an upsert, this gives the stored value plus the one that was to be inserted.
    pub fn stored_plus_inserted(self, table: &'static str, column: &'static str) -> Expr {
        Expr::col((table, column)).add(self.inserted(column))
    }

    /// In an upsert, this gives the bitwise or of the stored and the inserted value.
    pub fn stored_or_inserted(self, table: &'static str, column: &'static str) -> Expr {
        Expr::col((table, column)).bit_or(self.inserted(column))
    }

    /// The sum is cast to an integer, as the servers would give a decimal.
    pub fn sum(self, column: &'static str) -> Expr {
        Expr::col(column).sum().cast_as(if self == Self::MySql {
            "SIGNED"
        } else {
            "BIGINT"
        })
    }

    pub fn greater_of_stored_and_inserted(self, table: &'static str, column: &'static str) -> Expr {
        Func::greatest([Expr::col((table, column)), self.inserted(column)]).into()
    }

    /// Whether the column, of text or of bytes, has `part` in it.
    pub fn contains(self, column: &'static str, part: impl Into<Value>) -> Expr {
        let function = if self == Self::Postgres {
            "pg_catalog.position"
        } else {
            "INSTR"
        };
        Func::cust(function)
            .arg(Expr::col(column))
            .arg(Expr::val(part))
            .gt(0i64)
    }

    fn inserted(self, column: &'static str) -> Expr {
        match self {
            Self::Sqlite | Self::Postgres => Expr::col(("excluded", column)),
            Self::MySql => Expr::cust(format!("VALUES(`{column}`)")),
        }
    }

    /// The rows that come after `values` in the order of `columns`, in the form that uses the
    /// index.
    pub fn after(self, columns: &[&'static str], values: &[i64], ascending: bool) -> Expr {
        let past = |left: Expr, right: Expr| {
            if ascending {
                left.gt(right)
            } else {
                left.lt(right)
            }
        };
        let columns = columns.iter().map(|column| Expr::col(*column));
        let values = values.iter().map(|value| Expr::val(*value));
        if self != Self::MySql {
            return past(Expr::tuple(columns), Expr::tuple(values));
        }
        columns
            .zip(values)
            .rev()
            .fold(Expr::val(false), |later_columns, (column, value)| {
                past(column.clone(), value.clone()).or(column.eq(value).and(later_columns))
            })
    }
}

/// `scope` is `SESSION`, or `LOCAL` for one transaction.
pub(crate) fn postgres_settings(scope: &str, statement_timeout: Duration) -> String {
    let lock = limits::LOCK_TIMEOUT.as_secs();
    let idle = limits::IDLE_TRANSACTION_TIMEOUT.as_secs();
    // Every query has an index. The planner would scan a table that is small or not yet
    // analysed, and keep that plan while an import makes the table grow. Turning scans off
    // inflates the cost of those that remain, which would have each of them compiled.
    format!(
        "SET {scope} lock_timeout = '{lock}s'; SET {scope} idle_in_transaction_session_timeout = '{idle}s'; \
         SET {scope} statement_timeout = {}; SET {scope} enable_seqscan = off; SET {scope} jit = off",
        statement_timeout.as_millis()
    )
}

pub(crate) fn mysql_settings() -> String {
    let lock = limits::LOCK_TIMEOUT.as_secs();
    // MySQL has no limit for idle transactions alone.
    let idle = limits::IDLE_TRANSACTION_TIMEOUT.as_secs();
    format!(
        "SET SESSION innodb_lock_wait_timeout = {lock}, lock_wait_timeout = {lock}, wait_timeout = {idle}"
    )
}

impl Dialect {
    /// Conditions under which links can be lost or refused, each with its remedy.
    pub(crate) fn faults(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Sqlite => &[(
                "(SELECT quick_check FROM pragma_quick_check LIMIT 1) <> 'ok'",
                "the file is damaged; check the disk, and restore a backup",
            )],
            Self::Postgres => &[
                (
                    "current_setting('fsync') = 'off'",
                    "a crash can lose links; set fsync = on",
                ),
                (
                    "current_setting('synchronous_commit') = 'off'",
                    "a crash can lose links; set synchronous_commit = on",
                ),
                (
                    "current_setting('server_encoding') <> 'UTF8'",
                    "it cannot hold every code and title; create the database with ENCODING 'UTF8'",
                ),
            ],
            Self::MySql => &[(
                "@@innodb_flush_log_at_trx_commit IN (0, 2)",
                "a crash can lose links; set innodb_flush_log_at_trx_commit = 1",
            )],
        }
    }

    /// Each transaction of a copy begins with these.
    pub(crate) fn settings_for_copying(self) -> &'static str {
        match self {
            Self::Sqlite => "",
            Self::Postgres => {
                "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0; \
                 SET LOCAL enable_seqscan = DEFAULT"
            }
            Self::MySql => "SET SESSION wait_timeout = 86400, net_write_timeout = 86400",
        }
    }

    /// Each statement must see what was committed before the transaction got its lock.
    pub(crate) fn begin_writing(self) -> &'static str {
        match self {
            Self::Sqlite => "BEGIN IMMEDIATE",
            Self::Postgres => "BEGIN ISOLATION LEVEL READ COMMITTED",
            Self::MySql => "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN",
        }
    }

    pub(crate) fn begin_snapshot(self) -> &'static str {
        match self {
            Self::Sqlite => "BEGIN",
            Self::Postgres => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            Self::MySql => {
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION READ ONLY"
            }
        }
    }

    /// Waits until no other node is migrating. The lock goes with the transaction or, on MySQL, the connection.
    pub(crate) fn begin_migration(self) -> String {
        let seconds = limits::MIGRATION_TIMEOUT.as_secs();
        match self {
            Self::Sqlite => format!("PRAGMA busy_timeout = {}; BEGIN IMMEDIATE", seconds * 1_000),
            Self::Postgres => "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = 0; \
                 SET LOCAL statement_timeout = 0; SELECT pg_advisory_xact_lock(hashtext('hoplet migration'))"
                .into(),
            // The name is global to the server and at most 64 characters long. The wait outlasts
            // our own deadline, as running out of it is no error.
            Self::MySql => format!(
                "SET SESSION lock_wait_timeout = {seconds}; \
                 SELECT GET_LOCK(CONCAT('hoplet ', LEFT(DATABASE(), 50)), {})",
                2 * seconds
            ),
        }
    }

    /// MySQL commits each step of a migration, so a second attempt meets what the first one did.
    pub(crate) fn is_step_already_done(statement: &str, error: &Error) -> bool {
        const TABLE_EXISTS: u16 = 1050;
        const NO_SUCH_COLUMN: u16 = 1054;
        const COLUMN_EXISTS: u16 = 1060;
        const INDEX_EXISTS: u16 = 1061;
        const NO_SUCH_INDEX: u16 = 1091;
        const NO_SUCH_TABLE: u16 = 1146;
        let refusal = error
            .refusal()
            .and_then(|refusal| refusal.try_downcast_ref::<MySqlDatabaseError>());
        match refusal.map(MySqlDatabaseError::number) {
            Some(TABLE_EXISTS | COLUMN_EXISTS | INDEX_EXISTS | NO_SUCH_INDEX) => true,
            Some(NO_SUCH_COLUMN | NO_SUCH_TABLE) => statement.contains(" RENAME "),
            _ => false,
        }
    }

    pub(crate) fn is_missing_table(error: &Error) -> bool {
        match error {
            // SQLite has no code for it.
            Error::Sqlite(cause) => cause.to_string().starts_with("no such table"),
            _ => matches!(
                error
                    .refusal()
                    .and_then(|refusal| refusal.code())
                    .as_deref(),
                Some("42P01" | "42S02")
            ),
        }
    }

    /// The server is starting, stopping or full, or a pooler cannot reach it.
    pub(crate) fn is_not_ready(error: &Error) -> bool {
        let code = error.refusal().and_then(|refusal| refusal.code());
        code.is_some_and(|code| matches!(code.get(..2), Some("08" | "53" | "57")))
    }

    pub(crate) fn is_read_only(error: &Error) -> bool {
        error.refusal().is_some_and(|refusal| {
            match refusal.try_downcast_ref::<MySqlDatabaseError>() {
                Some(refusal) => matches!(refusal.number(), 1290 | 1792 | 1836),
                None => refusal.code().is_some_and(|code| code == "25006"),
            }
        })
    }
}
