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
pub enum Unanswerable {
    #[error(
        "from: filters and exports need raw clicks, and those before {kept_from} have passed their \
         retention; ask from that day on, or without a filter"
    )]
    RawClicksGone { kept_from: Date },
    #[error("from: there are too many clicks to go through in time; ask for a shorter range or fewer links")]
    TooManyClicks,
}
