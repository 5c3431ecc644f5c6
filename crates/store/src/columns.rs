//! Reading and matching the kinds of column that many tables have.

use std::fmt::Display;
use std::str::FromStr;

use hoplet_db::{Error, Result, Row};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) trait Columns {
    fn time(&self, column: &str) -> Result<Timestamp>;
    fn optional_time(&self, column: &str) -> Result<Option<Timestamp>>;
    fn flag(&self, column: &str) -> Result<bool>;
    fn parsed<T: FromStr<Err: Display>>(&self, column: &str) -> Result<T>;
    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<Option<T>>;
}

impl Columns for Row {
    fn time(&self, column: &str) -> Result<Timestamp> {
        Timestamp::from_microsecond(self.get(column)?).map_err(Error::unreadable)
    }

    fn optional_time(&self, column: &str) -> Result<Option<Timestamp>> {
        self.get::<Option<i64>>(column)?
            .map(|_| self.time(column))
            .transpose()
    }

    fn flag(&self, column: &str) -> Result<bool> {
        Ok(self.get::<i64>(column)? != 0)
    }

    fn parsed<T: FromStr<Err: Display>>(&self, column: &str) -> Result<T> {
        self.get::<&str>(column)?
            .parse()
            .map_err(|cause| Error::unreadable(format!("{column} {cause}")))
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<Option<T>> {
        let value = self
            .get::<Option<&str>>(column)?
            .map(serde_json::from_str)
            .transpose();
        value.map_err(|cause| Error::unreadable(format!("{column}: {cause}")))
    }
}

pub(crate) fn is(column: &'static str, value: impl Into<Value>) -> Expr {
    Expr::col(column).eq(value.into())
}

pub(crate) fn time(time: impl Into<Option<Timestamp>>) -> Value {
    time.into().map(Timestamp::as_microsecond).into()
}

pub(crate) fn flag(flag: bool) -> Value {
    i64::from(flag).into()
}

pub(crate) fn json(value: &impl Serialize) -> Value {
    serde_json::json!(value).to_string().into()
}

/// The default is stored as NULL.
pub(crate) fn sparse_json<T: Serialize + Default + PartialEq>(value: &T) -> Value {
    if *value == T::default() {
        Value::String(None)
    } else {
        json(value)
    }
}
