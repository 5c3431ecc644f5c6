//! Reading a result row.

use std::sync::Arc;

use rusqlite::types::ValueRef;
use sqlx::mysql::MySqlRow;
use sqlx::postgres::PgRow;
use sqlx::{Decode, MySql, Postgres, Row as _};

use crate::{Error, Result};

pub struct Row(Inner);

enum Inner {
    Sqlite(SqliteRow),
    Postgres(PgRow),
    MySql(MySqlRow),
}

/// What a column can be read as: `i64`, text, bytes or an `Option` of one.
pub trait Column<'r>: Decode<'r, Postgres> + Decode<'r, MySql> {
    #[doc(hidden)]
    fn from_sqlite(value: ValueRef<'r>) -> Option<Self>;
}

impl Row {
    pub fn get<'r, T: Column<'r>>(&'r self, column: &str) -> Result<T> {
        // The type is not checked, as MySQL reports text that compares byte by byte as binary.
        Ok(match &self.0 {
            Inner::Sqlite(row) => row
                .get(column)
                .and_then(T::from_sqlite)
                .ok_or_else(|| Error::unreadable(column))?,
            Inner::Postgres(row) => row.try_get_unchecked(column)?,
            Inner::MySql(row) => row.try_get_unchecked(column)?,
        })
    }

    pub fn count(&self, column: &str) -> Result<u64> {
        u64::try_from(self.get::<i64>(column)?).map_err(Error::unreadable)
    }
}

pub(crate) struct SqliteRow {
    pub columns: Arc<[Box<str>]>,
    pub values: Vec<rusqlite::types::Value>,
}

impl SqliteRow {
    fn get(&self, column: &str) -> Option<ValueRef<'_>> {
        self.columns
            .iter()
            .position(|name| **name == *column)
            .map(|index| (&self.values[index]).into())
    }
}

impl From<SqliteRow> for Row {
    fn from(row: SqliteRow) -> Self {
        Self(Inner::Sqlite(row))
    }
}

impl From<PgRow> for Row {
    fn from(row: PgRow) -> Self {
        Self(Inner::Postgres(row))
    }
}

impl From<MySqlRow> for Row {
    fn from(row: MySqlRow) -> Self {
        Self(Inner::MySql(row))
    }
}

macro_rules! column {
    ($($type:ty: $read:ident),*) => {$(
        impl<'r> Column<'r> for $type {
            fn from_sqlite(value: ValueRef<'r>) -> Option<Self> {
                value.$read().ok().map(Into::into)
            }
        }
    )*};
}

column!(i64: as_i64, &'r str: as_str, String: as_str, &'r [u8]: as_blob, Vec<u8>: as_blob);

impl<'r, T: Column<'r>> Column<'r> for Option<T> {
    fn from_sqlite(value: ValueRef<'r>) -> Option<Self> {
        if value == ValueRef::Null {
            Some(None)
        } else {
            T::from_sqlite(value).map(Some)
        }
    }
}
