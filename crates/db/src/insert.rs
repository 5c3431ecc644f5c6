//! Inserting many rows, in the way that each engine is quickest at.

use hoplet_domain::limits;
use sea_query::{DynIden, Expr, InsertStatement, OnConflict, Value};

use crate::{Connection, Dialect, Result};

/// Each step has the deadline of one statement.
const SQLITE_ROWS_PER_STEP: usize = 4_000;

/// A list of columns with their values. An array needs no allocation, and a vector needs no count.
pub trait NewRow {
    type Values: AsRef<[Value]> + IntoIterator<Item = Value> + Send + 'static;

    fn columns(&self) -> impl Iterator<Item = &str>;
    fn into_values(self) -> Self::Values;
}

impl<const N: usize> NewRow for [(&str, Value); N] {
    type Values = [Value; N];

    fn columns(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(column, _)| *column)
    }

    fn into_values(self) -> Self::Values {
        self.map(|(_, value)| value)
    }
}

impl NewRow for Vec<(&str, Value)> {
    type Values = Vec<Value>;

    fn columns(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(column, _)| *column)
    }

    fn into_values(self) -> Self::Values {
        self.into_iter().map(|(_, value)| value).collect()
    }
}

impl Connection {
    /// Inserts any number of rows, each given as the same list of columns and values.
    pub async fn insert(&mut self, table: &'static str, rows: Vec<impl NewRow>) -> Result<()> {
        self.upsert(table, rows, None).await
    }

    /// It works like [`Self::insert`]. No two of the rows may conflict with each other.
    pub async fn upsert(
        &mut self,
        table: &'static str,
        rows: Vec<impl NewRow>,
        on_conflict: Option<OnConflict>,
    ) -> Result<()> {
        let Some(first) = rows.first() else {
            return Ok(());
        };
        let columns = first
            .columns()
            .map(|column| DynIden::from(column.to_owned()))
            .collect();
        let rows = rows.into_iter().map(NewRow::into_values).collect();
        self.insert_values(table.into(), columns, rows, on_conflict)
            .await
    }

    pub(crate) async fn insert_values<Values>(
        &mut self,
        table: DynIden,
        columns: Vec<DynIden>,
        rows: Vec<Values>,
        on_conflict: Option<OnConflict>,
    ) -> Result<()>
    where
        Values: AsRef<[Value]> + IntoIterator<Item = Value> + Send + 'static,
    {
        let mut empty = InsertStatement::new();
        let width = columns.len();
        let mut rows = rows.into_iter();
        empty.into_table(table).columns(columns);
        if let Some(on_conflict) = on_conflict {
            empty.on_conflict(on_conflict);
        }
        while rows.len() > 0 {
            let mut statement = empty.clone();
            if self.dialect() == Dialect::Sqlite {
                // A call costs no round trip here, and a statement of many rows would journal each
                // page.
                statement.values_panic(vec![Expr::val(0i64); width]);
                self.execute_each(
                    &statement,
                    width,
                    rows.by_ref().take(SQLITE_ROWS_PER_STEP).collect(),
                )
                .await?;
            } else {
                let count = rows_in_next_statement(rows.as_slice(), width);
                for row in rows.by_ref().take(count) {
                    statement.values_panic(row.into_iter().map(Expr::val));
                }
                self.execute(&statement).await?;
            }
        }
        Ok(())
    }
}

/// Always a power of two, so that few distinct statements have to be prepared.
fn rows_in_next_statement(rows: &[impl AsRef<[Value]>], columns: usize) -> usize {
    const MOST_ROWS: usize = 128;
    let size = |value: &Value| match value {
        Value::String(Some(text)) => text.len(),
        Value::Bytes(Some(bytes)) => bytes.len(),
        _ => 8,
    };
    let mut bytes = 0;
    let fitting = rows
        .iter()
        .take(MOST_ROWS.min(limits::VALUES_PER_STATEMENT / columns))
        .take_while(|row| {
            bytes += row.as_ref().iter().map(size).sum::<usize>();
            bytes <= limits::BYTES_PER_STATEMENT
        });
    1 << fitting.count().max(1).ilog2()
}

/// Leaves a row with the same `key` as it is, but locks it like any update. MySQL has no `DO NOTHING`.
pub fn keep_existing(key: &'static str) -> OnConflict {
    OnConflict::column(key).update_column(key).to_owned()
}
