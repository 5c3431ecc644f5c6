//! ClickHouse's part of a backup: its rows as compressed, tab-separated files.
//!
//! The tables cannot be read at one moment. So the sums are saved only for days without raw clicks,
//! and a restore lets the views add up the others again.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use hoplet_db::Result;
use hoplet_domain::limits;

use super::ClickHouse;
use super::connection::{failure, refusal, within};
use super::selecting::is_during;
use crate::event::click::{QUARTERS_PER_DAY, date_of};

/// The first line names the columns, so a later release can add some. A line break in a value is escaped.
const FORMAT: &str = "TabSeparatedWithNames";
const RAW_TABLES: [&str; 2] = ["clicks", "measurements"];
/// Each comes with the column that counts its quarter hours.
const SUM_TABLES: [(&str, &str); 5] = [
    ("series", "start"),
    ("hourly_visitors", "start"),
    ("breakdowns", "day"),
    ("measured", "quarter"),
    ("erased_days", "day"),
];
/// This table exists only while a restore is unfinished.
const UNFINISHED: &str = "unfinished_restore";

impl ClickHouse {
    /// Raw clicks are kept from `raw_from` on. Returns the names of the files.
    pub(crate) async fn back_up(
        &self,
        folder: &Path,
        raw_from: i64,
        progress: impl Fn(&str),
    ) -> Result<Vec<String>> {
        let mut parts = Vec::new();
        for day in self
            .days_with_clicks(None, &(raw_from..i64::from(i32::MAX)))
            .await?
        {
            for table in RAW_TABLES {
                let name = format!("{table}.{}.tsv.gz", date_of(day));
                parts.push((name, table, is_during(&(day..day + QUARTERS_PER_DAY))));
            }
        }
        for (table, period) in SUM_TABLES {
            parts.push((
                format!("{table}.tsv.gz"),
                table,
                format!("{period} < {raw_from}"),
            ));
        }
        fs::create_dir(folder).map_err(about(folder))?;
        let mut names = Vec::new();
        for (name, table, condition) in parts {
            progress(&name);
            let query = format!("SELECT * FROM {table} WHERE {condition}");
            self.download(&query, &folder.join(&name)).await?;
            names.push(name);
        }
        File::open(folder)
            .and_then(|folder| folder.sync_all())
            .map_err(about(folder))?;
        Ok(names)
    }

    /// Returns false, and changes nothing, if the database holds clicks already.
    pub async fn restore(
        &self,
        folder: &Path,
        names: &[&str],
        progress: impl Fn(&str),
    ) -> Result<bool> {
        let tables: Vec<(String,)> = self.select("SHOW TABLES".into()).await?;
        if tables.iter().any(|(table,)| table == UNFINISHED) {
            for table in all_tables() {
                self.execute(format!("TRUNCATE TABLE {table}")).await?;
            }
        }
        let any_row: Vec<(u8,)> = self.select("SELECT 1 FROM series LIMIT 1".into()).await?;
        if !any_row.is_empty() {
            return Ok(false);
        }
        self.execute(format!(
            "CREATE TABLE IF NOT EXISTS {UNFINISHED} (unused UInt8) ENGINE = Null"
        ))
        .await?;
        for name in names {
            progress(name);
            let table = all_tables()
                .find(|table| name.split('.').next() == Some(table))
                .ok_or_else(|| failure(format!("the backup's file {name} belongs to no table")))?;
            self.upload(table, &folder.join(name)).await?;
        }
        self.execute(format!("DROP TABLE {UNFINISHED}")).await?;
        Ok(true)
    }

    async fn download(&self, query: &str, path: &Path) -> Result<()> {
        let mut chunks = self
            .client
            .query(query)
            .fetch_bytes(FORMAT)
            .map_err(refusal)?;
        let mut file = GzEncoder::new(
            File::create(path).map_err(about(path))?,
            Compression::fast(),
        );
        while let Some(chunk) = within(limits::CLICKHOUSE_BACKUP_TIMEOUT, chunks.next()).await? {
            file.write_all(&chunk).map_err(about(path))?;
        }
        file.finish()
            .and_then(|file| file.sync_all())
            .map_err(about(path))
    }

    async fn upload(&self, table: &str, path: &Path) -> Result<()> {
        let query = format!("INSERT INTO {table} FORMAT {FORMAT}");
        let settings = [("insert_deduplicate", "0")];
        let mut lines = BufReader::new(GzDecoder::new(File::open(path).map_err(about(path))?));
        let mut header = Vec::new();
        lines.read_until(b'\n', &mut header).map_err(about(path))?;
        loop {
            let mut body = header.clone();
            while body.len() < limits::CLICKHOUSE_RESTORE_BYTES
                && lines.read_until(b'\n', &mut body).map_err(about(path))? > 0
            {}
            if body.len() == header.len() {
                return Ok(());
            }
            self.send_rows(&query, &settings, body, limits::MIGRATION_TIMEOUT)
                .await?;
        }
    }
}

fn all_tables() -> impl Iterator<Item = &'static str> {
    RAW_TABLES
        .into_iter()
        .chain(SUM_TABLES.map(|(table, _)| table))
}

fn about(path: &Path) -> impl Fn(std::io::Error) -> hoplet_db::Error {
    move |cause| hoplet_db::Error::Refused(format!("{}: {cause}", path.display()))
}
