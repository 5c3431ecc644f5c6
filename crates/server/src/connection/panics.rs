//! A panic fails its own request with a 500, and leaves the connection to the next one.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use hoplet_service::Error;

pub(super) async fn catch_panic<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    // The panic hook has printed the message and its place.
    outcome.map_err(|_| Error::internal("a request panicked"))
}

#[cfg(test)]
mod tests {
    use hoplet_web::Problem;

    use super::*;

    #[tokio::test]
    async fn a_panic_is_an_internal_error() {
        let error = catch_panic(async { panic!("a secret") }).await.unwrap_err();
        let problem = Problem::from(error);
        assert_eq!((problem.status, problem.code), (500, "internal_error"));
        assert!(!problem.detail.contains("secret"));
    }
}
