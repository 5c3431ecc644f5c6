use hoplet_analytics::Unanswerable;
use hoplet_domain::{Code, Invalid};

use crate::Allowance;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is fit to show to the person who asked, except those of `Database` and `Setting`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{0}: '{1}' is taken, in this or another letter case; the code of a deleted link stays taken")]
    AliasTaken(&'static str, Code),
    #[error("{0}: '{1}' would share forwarded paths with another workspace's link")]
    AliasShadows(&'static str, Code),
    #[error("If-Match: the link has changed, and is at version {0}")]
    VersionMismatch(u64),
    #[error("no link has the code {0:?}")]
    LinkNotFound(String),
    #[error("the link '{0}' is deleted; it can still be restored")]
    LinkDeleted(Code),
    #[error(transparent)]
    DestinationRefused(Invalid),
    #[error("{0}")]
    Unauthenticated(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("there is no such {0} here")]
    NotFound(&'static str),
    #[error("the {0} is unknown, has been used, or has expired")]
    Spent(&'static str),
    #[error("email: a user has this address already")]
    EmailTaken,
    #[error("{0}")]
    Conflict(&'static str),
    #[error("the limit of {1} {0} has been reached")]
    LimitReached(&'static str, usize),
    #[error("too many {0}; try again in {seconds} s", seconds = .1.reset_seconds)]
    TooMany(&'static str, Allowance),
    #[error("the key has made its {} links for this month", .0.limit)]
    QuotaUsedUp(Allowance),
    #[error("{0}; try again")]
    Unavailable(&'static str),
    #[error("{0}: {1}")]
    Setting(&'static str, String),
    #[error(transparent)]
    Unanswerable(Unanswerable),
    #[error("{0}")]
    Transfer(String),
    #[error("cannot archive clicks: {0}")]
    Archive(String),
    #[error("Idempotency-Key: it was already used with another body")]
    IdempotencyKeyReused,
    #[error("every code of this style has been used")]
    CodesExhausted,
    #[error("too much is being asked at once; try again")]
    Overloaded,
    #[error(transparent)]
    Database(#[from] hoplet_db::Error),
}

impl From<hoplet_analytics::Error> for Error {
    fn from(error: hoplet_analytics::Error) -> Self {
        match error {
            hoplet_analytics::Error::Unanswerable(reason) => Self::Unanswerable(reason),
            hoplet_analytics::Error::Database(error) => Self::Database(error),
        }
    }
}
