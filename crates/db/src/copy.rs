//! Copying a whole database from or to SQLite. It reads SQLite's own catalogue, so it knows no
//! table.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::TryStreamExt;
use hoplet_domain::limits;
use sea_query::{DynIden, Expr, ExprTrait, Func, Order, Query, SelectStatement, Value};
use tempfile::NamedTempFile;

use crate::{Connection, Database, Dialect, Error, Result, Row, unfinished_file_in};

const COPY_TIMEOUT: Duration = Duration::from_hours(24);
const ROWS_PER_COMMIT: usize = 5_000;
const BYTES_PER_COMMIT: usize = 8 * limits::BYTES_PER_STATEMENT;

/// Is told a table and how many of its rows are done, and whether that is all of them, compared.
pub type Progress<'a> = &'a (dyn Fn(&str, u64, bool) + Sync);

/// A database as it was at one moment.
pub struct Snapshot(Connection);

/// A copy of a SQLite database that does not have its name yet. Dropping it removes it.
pub struct NewFile {
    partial: NamedTempFile,
    name: PathBuf,
}

struct Table {
    name: String,
    columns: Vec<(String, Kind)>,
}

#[derive(Clone, Copy)]
enum Kind {
    Integer,
    Text,
    Bytes,
}

/// A checksum of rows that does not depend on their order.
#[derive(Debug, Default, PartialEq)]
struct Checksum {
    rows: u64,
    sum: u128,
}

impl Database {
    /// On SQLite it holds the write lock. A server goes on taking writes, which the snapshot does
    /// not see.
    pub async fn consistent_snapshot(&self) -> Result<Snapshot> {
        let mut connection = if self.dialect() == Dialect::Sqlite {
            self.begin().await?
        } else {
            self.snapshot().await?
        };
        connection.dedicate(COPY_TIMEOUT);
        connection
            .execute_text(self.dialect().settings_for_copying())
            .await?;
        // The first read fixes the moment.
        schema_versions(&mut connection).await?;
        Ok(Snapshot(connection))
    }

    /// This is for SQLite only. Writers are not held up.
    pub async fn copy_to_file(&self, name: &Path) -> Result<NewFile> {
        let name = std::path::absolute(name).map_err(cannot_write(name))?;
        let partial = unfinished_file_in(name.parent().unwrap_or(&name));
        let partial = partial.map_err(cannot_write(&name))?;
        let mut connection = self.connect_reader().await?;
        connection.dedicate(COPY_TIMEOUT);
        let quoted = partial.path().display().to_string().replace('\'', "''");
        connection
            .execute_text(&format!("VACUUM INTO '{quoted}'"))
            .await?;
        Ok(NewFile { partial, name })
    }
}

impl NewFile {
    /// Returns once it is on disk under its name, which must be free.
    pub fn keep(self) -> Result<()> {
        let Self { partial, name } = self;
        let keep = || {
            partial.as_file().sync_all()?;
            partial.persist_noclobber(&name)?;
            File::open(name.parent().unwrap_or(&name))?.sync_all()
        };
        keep().map_err(cannot_write(&name))
    }
}

async fn schema_versions(connection: &mut Connection) -> Result<HashMap<String, i64>> {
    let rows = connection
        .fetch_all(
            Query::select()
                .columns(["name", "version"])
                .from("schema_versions"),
        )
        .await?;
    rows.iter()
        .map(|row| Ok((row.get("name")?, row.get("version")?)))
        .collect()
}

async fn begin_copying(target: &mut Connection) -> Result<()> {
    let settings = target.dialect().settings_for_copying();
    target.begin(&format!("BEGIN; {settings}")).await
}

fn cannot_write(file: &Path) -> impl Fn(std::io::Error) -> Error {
    move |cause| Error::Refused(format!("cannot write {}: {cause}", file.display()))
}

impl Snapshot {
    /// Replaces the rows of each table in `target`, which has the same schema, and then reads them
    /// back and compares. The table `last` is copied after all others.
    pub async fn copy_to(
        &mut self,
        target: &Database,
        last: &str,
        progress: Progress<'_>,
    ) -> Result<()> {
        let mut target = target.connect_writer().await?;
        target.dedicate(COPY_TIMEOUT);
        // On MySQL, the settings also keep the connection open while the source is read.
        begin_copying(&mut target).await?;
        target.end_transaction().await?;
        let ours = schema_versions(&mut self.0).await?;
        let theirs = schema_versions(&mut target).await?;
        // An older release can run on a newer schema, but would leave out what that has added.
        if ours
            .iter()
            .any(|(name, version)| theirs.get(name).is_some_and(|other| other != version))
        {
            return Err(Error::Refused(
                "a later release has migrated the database; use that one".into(),
            ));
        }
        let sqlite = if target.dialect() == Dialect::Sqlite {
            &mut target
        } else {
            &mut self.0
        };
        let mut tables = Table::all_of(sqlite).await?;
        tables.sort_by_key(|table| table.name == last);
        for table in tables {
            begin_copying(&mut target).await?;
            target
                .execute(Query::delete().from_table(DynIden::from(table.name.clone())))
                .await?;
            target.end_transaction().await?;
            let written = self.copy_rows(&table, &mut target, progress).await?;
            let mut read = Checksum::default();
            begin_copying(&mut target).await?;
            let mut rows = target.stream(&table.select())?;
            while let Some(row) = rows.try_next().await? {
                read.add(&table.read(&row)?);
            }
            drop(rows);
            target.end_transaction().await?;
            if read != written {
                let name = &table.name;
                let sent = written.rows;
                let found = read.rows;
                return Err(Error::Refused(format!(
                    "the copy of {name} differs: {sent} rows were sent, and {found} read back"
                )));
            }
            progress(&table.name, written.rows, true);
        }
        Ok(())
    }

    async fn copy_rows(
        &mut self,
        table: &Table,
        target: &mut Connection,
        progress: Progress<'_>,
    ) -> Result<Checksum> {
        let mut checksum = Checksum::default();
        let mut rows = self.0.stream(&table.select())?;
        let columns: Vec<DynIden> = table
            .columns
            .iter()
            .map(|(name, _)| name.clone().into())
            .collect();
        loop {
            let mut chunk = Vec::new();
            let mut bytes = 0;
            while chunk.len() < ROWS_PER_COMMIT
                && bytes < BYTES_PER_COMMIT
                && let Some(row) = rows.try_next().await?
            {
                let values = table.read(&row)?;
                bytes += checksum.add(&values);
                chunk.push(values);
            }
            let is_last = chunk.len() < ROWS_PER_COMMIT && bytes < BYTES_PER_COMMIT;
            begin_copying(target).await?;
            target
                .insert_values(table.name.clone().into(), columns.clone(), chunk, None)
                .await?;
            target.end_transaction().await?;
            if is_last {
                return Ok(checksum);
            }
            progress(&table.name, checksum.rows, false);
        }
    }
}

impl Table {
    async fn all_of(sqlite: &mut Connection) -> Result<Vec<Self>> {
        let mut query = Query::select();
        query
            .expr_as(Expr::col(("t", "name")), "table_name")
            .columns([("c", "name"), ("c", "type")]);
        query.from_as("sqlite_master", "t").from_function(
            Func::cust("pragma_table_info").arg(Expr::col(("t", "name"))),
            "c",
        );
        query
            .and_where(Expr::col(("t", "type")).eq("table"))
            .and_where(Expr::col(("t", "name")).not_like("sqlite%"));
        query
            .and_where(Expr::col(("t", "name")).ne("schema_versions"))
            .order_by("table_name", Order::Asc);
        let mut tables: Vec<Table> = Vec::new();
        for row in sqlite.fetch_all(&query).await? {
            let name: String = row.get("table_name")?;
            let mut table = tables.pop_if(|table| table.name == name).unwrap_or(Table {
                name,
                columns: Vec::new(),
            });
            let kind = match row.get("type")? {
                "TEXT" => Kind::Text,
                "BLOB" => Kind::Bytes,
                _ => Kind::Integer,
            };
            table.columns.push((row.get("name")?, kind));
            tables.push(table);
        }
        Ok(tables)
    }

    fn select(&self) -> SelectStatement {
        let columns = self
            .columns
            .iter()
            .map(|(name, _)| DynIden::from(name.clone()));
        Query::select()
            .columns(columns)
            .from(DynIden::from(self.name.clone()))
            .take()
    }

    fn read(&self, row: &Row) -> Result<Vec<Value>> {
        let read = |(name, kind): &(String, Kind)| match kind {
            Kind::Integer => row.get(name).map(Value::BigInt),
            Kind::Text => row.get(name).map(Value::String),
            Kind::Bytes => row.get(name).map(Value::Bytes),
        };
        self.columns.iter().map(read).collect()
    }
}

impl Checksum {
    /// Returns the row's size.
    fn add(&mut self, row: &[Value]) -> usize {
        let mut hasher = blake3::Hasher::new();
        for value in row {
            match value {
                Value::BigInt(Some(number)) => hasher.update(&number.to_le_bytes()),
                Value::String(Some(text)) => hasher.update(text.as_bytes()),
                Value::Bytes(Some(bytes)) => hasher.update(bytes),
                _ => hasher.update(b"\0null"),
            };
            hasher.update(&hasher.count().to_le_bytes());
        }
        let hash = hasher.finalize();
        self.sum = self
            .sum
            .wrapping_add(u128::from_le_bytes(std::array::from_fn(|index| {
                hash.as_bytes()[index]
            })));
        self.rows += 1;
        hasher.count() as usize
    }
}
