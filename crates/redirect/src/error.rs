//! Why a visit got no answer.

use hoplet_domain::Refusal;
use tokio::task::JoinError;

use crate::Allowance;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    TooMany(Refusal, Allowance),
    #[error("{0}")]
    Unavailable(Refusal),
    #[error("{}", Refusal::Overloaded)]
    Overloaded,
    #[error(transparent)]
    Database(#[from] hoplet_db::Error),
    /// This is a panic or an impossible state, which has been logged.
    #[error("{}", Refusal::InternalError)]
    Internal,
}

impl From<JoinError> for Error {
    fn from(cause: JoinError) -> Self {
        tracing::error!(%cause, "an internal error");
        Self::Internal
    }
}
