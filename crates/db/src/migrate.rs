//! Versioned migrations, safe when several nodes start together.

use std::time::Duration;

use hoplet_domain::limits;
use sea_query::{Expr, ExprTrait, OnConflict, Query, SelectStatement};

use crate::{Connection, Database, Dialect, Error, Result, Row};

/// A group of tables that is versioned together. Its version is the number of migrations applied.
pub struct Schema {
    pub name: &'static str,
    pub migrations: &'static [Migration],
}

pub struct Migration {
    /// The lowest version that a binary must know to work on the result. A migration that only adds
    /// things repeats the one before it, so that old nodes keep running in a rolling upgrade.
    pub oldest_compatible: i64,
    /// MySQL cannot roll these back, so each must be harmless when it is run a second time.
    pub statements: fn(Dialect) -> Vec<String>,
}

impl Database {
    /// Applies what is missing. Refuses a database that a newer release has made unusable for this
    /// one.
    pub async fn migrate(&self, schema: &Schema) -> Result<()> {
        // Most starts find nothing to do, and those need neither the lock nor the right to write.
        if let Ok(row) = self.fetch_optional(&schema.version_query()).await
            && schema.pending(row)?.is_empty()
        {
            return Ok(());
        }
        let dialect = self.dialect();
        let mut connection = self.connect_writer().await?;
        connection.dedicate(limits::MIGRATION_TIMEOUT);
        connection.begin(&dialect.begin_migration()).await?;
        connection
            .execute_text(&create_versions_table(dialect))
            .await?;

        let pending = schema.pending(connection.fetch_optional(&schema.version_query()).await?)?;
        for (version, migration) in pending {
            for statement in (migration.statements)(dialect) {
                connection.change_schema(Some(statement)).await?;
            }
            let row = [
                ("name", schema.name.into()),
                ("version", version.into()),
                ("oldest_compatible", migration.oldest_compatible.into()),
            ];
            let replace = OnConflict::column("name")
                .update_columns(["version", "oldest_compatible"])
                .to_owned();
            connection
                .upsert("schema_versions", vec![row], Some(replace))
                .await?;
            tracing::debug!(schema = schema.name, version, "migrated");
        }
        connection.commit().await
    }

    /// A node that may only read calls this in place of a migration.
    pub async fn require_schema(&self, schema: &Schema) -> Result<()> {
        match self.fetch_optional(&schema.version_query()).await {
            Err(error) if Dialect::is_missing_table(&error) => Err(Error::NotMigrated(schema.name)),
            Err(error) if error.refusal().is_some() => Err(Error::Refused(format!(
                "{error}; grant this node the right to read"
            ))),
            Err(error) => Err(error),
            Ok(row) => schema
                .pending(row)?
                .is_empty()
                .then_some(())
                .ok_or(Error::NotMigrated(schema.name)),
        }
    }

    /// Whether any version of the schema is here.
    pub async fn has_schema(&self, schema: &Schema) -> Result<bool> {
        match self.fetch_optional(&schema.version_query()).await {
            Err(error) if Dialect::is_missing_table(&error) => Ok(false),
            outcome => outcome.map(|row| row.is_some()),
        }
    }

    /// Shards each table by its column with Citus, unless it is sharded already.
    pub async fn distribute(&self, tables: &[(&str, &str)]) -> Result<()> {
        let mut connection = self.connect_writer().await?;
        let citus = Query::select()
            .column("extname")
            .from("pg_extension")
            .and_where(Expr::col("extname").eq("citus"))
            .take();
        if self.dialect() != Dialect::Postgres || connection.fetch_optional(&citus).await?.is_none()
        {
            return Err(Error::Refused(
                "distributing needs PostgreSQL, and CREATE EXTENSION citus in this database".into(),
            ));
        }
        connection.dedicate(Duration::from_hours(24 * 7));
        connection.begin(&self.dialect().begin_migration()).await?;
        for (table, column) in tables {
            let distribute = format!(
                "SELECT create_distributed_table('{table}', '{column}', colocate_with => 'none'), \
                     truncate_local_data_after_distributing_table('{table}') \
                 WHERE NOT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = '{table}'::regclass AND partmethod = 'h')"
            );
            connection.execute_text(&distribute).await?;
        }
        connection.commit().await
    }
}

impl Connection {
    /// `first_name` is the name that the table had when the partition was added. On MySQL this commits the transaction.
    pub async fn drop_partition(
        &mut self,
        table: &str,
        first_name: &str,
        value: i64,
    ) -> Result<()> {
        self.change_schema(self.dialect().drop_partition(table, first_name, value))
            .await
    }

    async fn change_schema(&mut self, statement: Option<String>) -> Result<()> {
        let Some(statement) = statement else {
            return Ok(());
        };
        match self.execute_text(&statement).await {
            Err(error) if Dialect::is_step_already_done(&statement, &error) => Ok(()),
            outcome => outcome,
        }
    }
}

impl Schema {
    fn version_query(&self) -> SelectStatement {
        let mut query = Query::select();
        query
            .columns(["version", "oldest_compatible"])
            .from("schema_versions");
        query.and_where(Expr::col("name").eq(self.name)).take()
    }

    fn pending(&self, stored: Option<Row>) -> Result<Vec<(i64, &Migration)>> {
        let (applied, needed): (i64, i64) = match stored {
            Some(row) => (row.get("version")?, row.get("oldest_compatible")?),
            None => (0, 0),
        };
        let known = self.migrations.len() as i64;
        if needed > known {
            return Err(Error::TooOld {
                schema: self.name,
                needed,
                known,
            });
        }
        Ok((1..)
            .zip(self.migrations)
            .filter(|(version, _)| *version > applied)
            .collect())
    }
}

fn create_versions_table(dialect: Dialect) -> String {
    format!(
        "CREATE TABLE IF NOT EXISTS schema_versions (
            name {} PRIMARY KEY,
            version BIGINT NOT NULL,
            oldest_compatible BIGINT NOT NULL
        )",
        dialect.key_text(64)
    )
}
