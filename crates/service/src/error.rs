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
    #[error("Idempotency-Key: it was already used with another body")]
    IdempotencyKeyReused,
    #[error("every code of this style has been used")]
    CodesExhausted,
    #[error("too many requests are waiting for the database")]
    Overloaded,
    #[error(transparent)]
    Database(#[from] hoplet_db::Error),
}
