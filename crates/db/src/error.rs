use std::sync::Arc;

use crate::Dialect;
use rusqlite::ErrorCode;
use rusqlite::ffi::{SQLITE_CONSTRAINT_PRIMARYKEY, SQLITE_CONSTRAINT_UNIQUE};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error is cheap to clone, as one failed commit answers many requests.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("{0}")]
    Failed(Arc<sqlx::Error>),
    #[error("{0}")]
    Sqlite(Arc<rusqlite::Error>),
    #[error("the database holds something unreadable: {0}")]
    Unreadable(String),
    #[error(
        "this Hoplet is too old for the database: its {schema} schema needs a binary that knows version \
         {needed}, and this one knows {known}. Upgrade Hoplet"
    )]
    TooOld {
        schema: &'static str,
        needed: i64,
        known: i64,
    },
    #[error(
        "its {0} schema is missing or old, and this node may not migrate; run 'hoplet migrate' first"
    )]
    NotMigrated(&'static str),
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub fn unreadable(cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(cause.to_string())
    }

    pub fn is_duplicate(&self) -> bool {
        match self {
            Self::Sqlite(error) => error.sqlite_error().is_some_and(|error| {
                matches!(
                    error.extended_code,
                    SQLITE_CONSTRAINT_UNIQUE | SQLITE_CONSTRAINT_PRIMARYKEY
                )
            }),
            _ => self
                .refusal()
                .is_some_and(|refusal| refusal.is_unique_violation()),
        }
    }

    /// The database cannot be reached or cannot work now. A wrong password or an old schema is no outage.
    pub fn is_outage(&self) -> bool {
        match self {
            Self::TimedOut => true,
            Self::Failed(error) => {
                matches!(**error, sqlx::Error::Io(_)) || Dialect::is_not_ready(self)
            }
            Self::Sqlite(error) => matches!(
                error.sqlite_error_code(),
                Some(ErrorCode::CannotOpen | ErrorCode::SystemIoFailure | ErrorCode::DatabaseBusy)
            ),
            _ => false,
        }
    }

    /// Returns the server's own answer, if it gave one.
    pub(crate) fn refusal(&self) -> Option<&dyn sqlx::error::DatabaseError> {
        match self {
            Self::Failed(error) => error.as_database_error(),
            _ => None,
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::TimedOut,
            sqlx::Error::ColumnDecode { .. } => Self::unreadable(error),
            error => Self::Failed(Arc::new(error)),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(Arc::new(error))
    }
}

impl From<tokio::time::error::Elapsed> for Error {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::TimedOut
    }
}
