//! What creates and edits of many links share.

use hoplet_domain::{Invalid, Refusal, limits};

use crate::kernel::{Error, Result};

pub(super) fn check_batch_size(links: usize) -> Result<(), Invalid> {
    if !(1..=limits::BATCH_LINKS).contains(&links) {
        return Err(Invalid::new(
            "links",
            Refusal::BatchSize {
                count: links,
                limit: limits::BATCH_LINKS,
            },
        ));
    }
    Ok(())
}

/// Tells a link's own fault, which is the inner error, from one that the others would meet too.
pub(crate) fn isolate_refusal<T>(outcome: Result<T>) -> Result<Result<T>> {
    match outcome {
        Err(
            error @ (Error::Database(_)
            | Error::Internal
            | Error::Overloaded
            | Error::Unavailable(_)),
        ) => Err(error),
        outcome => Ok(outcome),
    }
}
