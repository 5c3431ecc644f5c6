//! Why a use case failed.

use std::fmt;

use hoplet_analytics::QueryError;
use hoplet_domain::{Code, Invalid, Refusal};
use hoplet_redirect::Allowance;
use tokio::task::JoinError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The variant is the kind of failure, and [`Error::refusal`] is its exact cause.
#[derive(Clone, Debug)]
pub enum Error {
    Invalid(Invalid),
    AliasTaken(Invalid),
    ExternalIdTaken(String),
    DestinationRefused(Invalid),
    VersionMismatch(u64),
    LinkNotFound(String),
    ExternalIdNotFound(String),
    LinkDeleted(Code),
    Unauthenticated(Refusal),
    Forbidden(Refusal),
    NotFound(Refusal),
    Spent(Refusal),
    EmailTaken,
    Conflict(Refusal),
    LimitReached(Refusal),
    TooMany(Refusal, Allowance),
    QuotaUsedUp(Refusal, Allowance),
    QueryError(QueryError),
    IdempotencyKeyReused,
    Unavailable(Refusal),
    Overloaded,
    /// This is a panic or an impossible state. [`Error::internal`] has logged it.
    Internal,
    /// The texts of this variant and those below are for the operator, as they may name hosts and
    /// files.
    Database(hoplet_db::Error),
    Setting(&'static str, String),
    Transfer(String),
    Archive(String),
}

impl Error {
    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!(%cause, "an internal error");
        Self::Internal
    }

    pub(crate) fn alias_taken(field: &str, alias: &Code) -> Self {
        let alias = alias.to_string();
        Self::AliasTaken(Invalid::new(field, Refusal::AliasTaken { alias }))
    }

    /// The field at fault, if it is a single one.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Invalid(invalid)
            | Self::AliasTaken(invalid)
            | Self::DestinationRefused(invalid) => Some(&invalid.field),
            Self::EmailTaken => Some("email"),
            Self::ExternalIdTaken(_) => Some("externalId"),
            Self::QueryError(_) => Some("from"),
            _ => None,
        }
    }

    /// The cause, in a form that anyone may be shown.
    pub fn refusal(&self) -> Refusal {
        match self {
            Self::Invalid(invalid)
            | Self::AliasTaken(invalid)
            | Self::DestinationRefused(invalid) => invalid.refusal.clone(),
            Self::Unauthenticated(refusal)
            | Self::Forbidden(refusal)
            | Self::NotFound(refusal)
            | Self::Spent(refusal)
            | Self::Conflict(refusal)
            | Self::LimitReached(refusal)
            | Self::TooMany(refusal, _)
            | Self::QuotaUsedUp(refusal, _)
            | Self::Unavailable(refusal) => refusal.clone(),
            Self::VersionMismatch(version) => Refusal::LinkChanged { version: *version },
            Self::LinkNotFound(code) => Refusal::LinkNotFound { code: code.clone() },
            Self::LinkDeleted(code) => Refusal::LinkDeleted {
                code: code.to_string(),
            },
            Self::EmailTaken => Refusal::EmailTaken,
            Self::ExternalIdNotFound(id) => Refusal::ExternalIdNotFound { id: id.clone() },
            Self::ExternalIdTaken(id) => Refusal::ExternalIdTaken { id: id.clone() },
            Self::QueryError(cause) => cause.refusal(),
            Self::IdempotencyKeyReused => Refusal::IdempotencyKeyReused,
            Self::Overloaded => Refusal::Overloaded,
            Self::Database(_) => Refusal::DatabaseUnavailable,
            Self::Internal | Self::Setting(..) | Self::Transfer(_) | Self::Archive(_) => {
                Refusal::InternalError
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Database(error) => error.fmt(formatter),
            Self::Setting(name, cause) => write!(formatter, "{name}: {cause}"),
            Self::Transfer(cause) => formatter.write_str(cause),
            Self::Archive(cause) => write!(formatter, "cannot archive clicks: {cause}"),
            _ => match self.field() {
                Some(field) => write!(formatter, "{field}: {}", self.refusal()),
                None => self.refusal().fmt(formatter),
            },
        }
    }
}

impl std::error::Error for Error {}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
}

impl From<hoplet_db::Error> for Error {
    fn from(error: hoplet_db::Error) -> Self {
        Self::Database(error)
    }
}

impl From<hoplet_analytics::Error> for Error {
    fn from(error: hoplet_analytics::Error) -> Self {
        match error {
            hoplet_analytics::Error::QueryError(reason) => Self::QueryError(reason),
            hoplet_analytics::Error::Database(error) => Self::Database(error),
            hoplet_analytics::Error::ClicksBeingUpgraded => {
                Self::Unavailable(Refusal::ClicksBeingUpgraded)
            }
        }
    }
}

impl From<hoplet_redirect::Error> for Error {
    fn from(error: hoplet_redirect::Error) -> Self {
        match error {
            hoplet_redirect::Error::TooMany(refusal, allowance) => {
                Self::TooMany(refusal, allowance)
            }
            hoplet_redirect::Error::Unavailable(refusal) => Self::Unavailable(refusal),
            hoplet_redirect::Error::Overloaded => Self::Overloaded,
            hoplet_redirect::Error::Database(error) => Self::Database(error),
            hoplet_redirect::Error::Internal => Self::Internal,
        }
    }
}

impl From<JoinError> for Error {
    fn from(error: JoinError) -> Self {
        Self::internal(error)
    }
}
