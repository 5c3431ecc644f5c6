//! Binding values and reading rows. Everything here blocks.

use std::sync::Arc;

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, Statement};
use sea_query::Value;

use crate::row::{Row, SqliteRow};
use crate::{Error, Result};

/// Longer lists seldom come again with the same length, and would push the other statements out.
const CACHED_UP_TO_VALUES: usize = 130;

pub(crate) fn fetch_all(connection: &Connection, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    fetch_each(connection, sql, values, |row| {
        rows.push(row);
        true
    })?;
    Ok(rows)
}

/// Goes on while `take` says so.
pub(crate) fn fetch_each(
    connection: &Connection,
    sql: &str,
    values: &[Value],
    mut take: impl FnMut(Row) -> bool,
) -> Result<()> {
    prepared(connection, sql, values.len(), |statement| {
        bind(statement, values)?;
        let columns: Arc<[Box<str>]> = statement.column_names().map(Box::from).collect();
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            let mut values = Vec::with_capacity(columns.len());
            for index in 0..columns.len() {
                values.push(row.get(index).map_err(Error::unreadable)?);
            }
            if !take(
                SqliteRow {
                    columns: columns.clone(),
                    values,
                }
                .into(),
            ) {
                break;
            }
        }
        Ok(())
    })
}

pub(crate) fn execute(connection: &Connection, sql: &str, values: &[Value]) -> Result<u64> {
    prepared(connection, sql, values.len(), |statement| {
        bind(statement, values)?;
        Ok(statement.raw_execute()? as u64)
    })
}

/// Runs the statement once for each row, whose values are followed by `constants`.
pub(crate) fn execute_each(
    connection: &Connection,
    sql: &str,
    rows: impl Iterator<Item = impl IntoIterator<Item = Value>>,
    constants: &[Value],
) -> Result<()> {
    let mut statement = connection.prepare_cached(sql)?;
    for row in rows {
        for (index, value) in (1..).zip(row.into_iter().chain(constants.iter().cloned())) {
            statement.raw_bind_parameter::<usize, _>(index, borrowed(&value)?)?;
        }
        statement.raw_execute()?;
    }
    Ok(())
}

fn prepared<T>(
    connection: &Connection,
    sql: &str,
    values: usize,
    work: impl FnOnce(&mut Statement<'_>) -> Result<T>,
) -> Result<T> {
    if values <= CACHED_UP_TO_VALUES {
        work(&mut *connection.prepare_cached(sql)?)
    } else {
        work(&mut connection.prepare(sql)?)
    }
}

fn bind(statement: &mut Statement<'_>, values: &[Value]) -> Result<()> {
    (1..).zip(values).try_for_each(|(index, value)| {
        Ok(statement.raw_bind_parameter::<usize, _>(index, borrowed(value)?)?)
    })
}

fn borrowed(value: &Value) -> Result<ToSqlOutput<'_>> {
    let integer = |number: Option<i64>| number.map(ValueRef::Integer);
    let value = match value {
        Value::BigInt(number) => integer(*number),
        Value::Int(number) => integer(number.map(i64::from)),
        Value::Unsigned(number) => integer(number.map(i64::from)),
        Value::Bool(flag) => integer(flag.map(i64::from)),
        Value::BigUnsigned(number) => integer(
            number
                .map(i64::try_from)
                .transpose()
                .map_err(Error::unreadable)?,
        ),
        Value::String(text) => text.as_deref().map(ValueRef::from),
        Value::Bytes(bytes) => bytes.as_deref().map(ValueRef::Blob),
        other => return Err(Error::Refused(format!("no column can hold {other:?}"))),
    };
    Ok(ToSqlOutput::Borrowed(value.unwrap_or(ValueRef::Null)))
}
