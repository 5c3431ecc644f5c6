//! Reading and matching the kinds of column that many tables have.

use std::fmt::Display;
use std::str::FromStr;

use hoplet_db::{Error, Result, Row};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Value};

pub(crate) trait Columns {
    fn time(&self, column: &str) -> Result<Timestamp>;
    fn optional_time(&self, column: &str) -> Result<Option<Timestamp>>;
    fn flag(&self, column: &str) -> Result<bool>;
    fn parsed<T: FromStr<Err: Display>>(&self, column: &str) -> Result<T>;
}

impl Columns for Row {
    fn time(&self, column: &str) -> Result<Timestamp> {
        Timestamp::from_microsecond(self.get(column)?).map_err(Error::unreadable)
    }

    fn optional_time(&self, column: &str) -> Result<Option<Timestamp>> {
        self.get::<Option<i64>>(column)?.map(|_| self.time(column)).transpose()
    }

    fn flag(&self, column: &str) -> Result<bool> {
        Ok(self.get::<i64>(column)? != 0)
    }

    fn parsed<T: FromStr<Err: Display>>(&self, column: &str) -> Result<T> {
        self.get::<&str>(column)?.parse().map_err(|cause| Error::unreadable(format!("{column} {cause}")))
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
