use hoplet_domain::Refusal;
use jiff::civil::Date;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unanswerable(#[from] Unanswerable),
    #[error(transparent)]
    Database(#[from] hoplet_db::Error),
}

/// The question is well formed, but asking it again will not help.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.refusal())]
pub enum Unanswerable {
    RawClicksGone { kept_from: Date },
    TooManyClicks,
}

impl Unanswerable {
    pub fn refusal(&self) -> Refusal {
        match *self {
            Self::RawClicksGone { kept_from } => Refusal::RawClicksGone { kept_from },
            Self::TooManyClicks => Refusal::TooManyClicks,
        }
    }
}
