use hoplet_analytics::Unanswerable;
use hoplet_domain::{Code, Invalid};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is fit to show to the person who asked, except that of `Database`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("alias: '{0}' is taken, in this or another letter case; the code of a deleted link stays taken")]
    AliasTaken(Code),
    #[error("no link has the code {0:?}")]
    LinkNotFound(String),
    #[error("the link '{0}' is deleted; it can still be restored")]
    LinkDeleted(Code),
    #[error("the API key is not known")]
    UnknownKey,
    #[error("this needs an administrator's key")]
    Forbidden,
    #[error(transparent)]
    Unanswerable(Unanswerable),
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
