//! Running reports so that slow ones never hold up quick ones.
//!
//! Nobody can tell beforehand how long a report takes. So each starts at once, and one that
//! outlasts its time needs a slot in the next tier. If none is free, it gives up its connection,
//! waits for a slot and starts again.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use hoplet_domain::limits;
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::ClickStore;
use super::report_slots::TIER_TIMES;
use super::sql::reader::SnapshotReader;
use crate::error::Result;
use crate::{QueryError, StatsQuery};

/// What a report has to read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Workload {
    Lookup,
    Scan,
}

impl Workload {
    pub(super) fn of(stats_query: &StatsQuery) -> Self {
        let named_links = stats_query.scope.links.as_ref().map_or(0, Vec::len);
        if stats_query.filter.is_empty() && named_links <= limits::LINKS_PER_READ {
            Self::Lookup
        } else {
            Self::Scan
        }
    }
}

impl ClickStore {
    /// `work` may be started more than once. It stops when the returned future is dropped.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        workload: Workload,
        work: impl AsyncFnOnce(SnapshotReader) -> Result<T> + Clone + Send + 'static,
    ) -> Result<T> {
        let starting = async {
            let slot = match workload {
                Workload::Lookup => None,
                Workload::Scan => self.scheduler.scans.acquire().await.ok(),
            };
            Result::Ok((slot, self.start(work.clone()).await?))
        };
        let started = timeout(limits::STATEMENT_TIMEOUT, starting).await;
        let (mut slot, mut running) = started.map_err(hoplet_db::Error::from)??;
        if let Ok(outcome) = timeout(limits::QUICK_REPORT_TIME, &mut running).await {
            return outcome;
        }
        for (tier, time) in self.scheduler.tiers.iter().zip(TIER_TIMES) {
            slot = tier.try_acquire().ok();
            if slot.is_none() {
                drop(running);
                let waited = timeout(limits::REPORT_QUEUE_TIME, tier.acquire()).await;
                slot = waited.map_err(hoplet_db::Error::from)?.ok();
                running = self.start(work.clone()).await?;
            }
            if let Ok(outcome) = timeout(time, &mut running).await {
                return outcome;
            }
        }
        drop(slot);
        Err(QueryError::TooManyClicks.into())
    }

    /// Unpacking clicks keeps a thread busy, and that must not be one that answers visits.
    async fn start<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(SnapshotReader) -> Result<T> + Send + 'static,
    ) -> Result<BoxFuture<'static, Result<T>>> {
        let reader = SnapshotReader {
            snapshot: self.reports.snapshot().await?,
        };
        let abandoned = CancellationToken::new();
        let abandon_on_drop = abandoned.clone().drop_guard();
        let thread = spawn_blocking(move || {
            Handle::current().block_on(abandoned.run_until_cancelled(work(reader)))
        });
        let outcome = async move {
            let _abandon_on_drop = abandon_on_drop;
            let finished = thread.await.map_err(hoplet_db::Error::unreadable)?;
            finished.ok_or(hoplet_db::Error::TimedOut)?
        };
        Ok(outcome.boxed())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use hoplet_db::Location;

    use super::*;

    #[tokio::test]
    async fn endless_reports_hold_up_no_quick_one_and_end_with_their_callers() {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::sqlite(&folder.path().join("clicks.db"));
        let store = ClickStore::open(&location, 2, true, None).await.unwrap();
        let (started, mut starts) = tokio::sync::mpsc::unbounded_channel();
        let started = Arc::new(started);
        let mut callers = tokio::task::JoinSet::new();
        for _ in 0..8 {
            let store = store.clone();
            let started = started.clone();
            let endless = async move |reader: SnapshotReader| {
                let _connection = reader;
                started.send(()).unwrap();
                std::future::pending::<Result<()>>().await
            };
            callers.spawn(async move { store.read(Workload::Lookup, endless).await });
        }
        drop(started);
        for _ in 0..8 {
            starts.recv().await.unwrap();
        }

        for workload in [Workload::Lookup, Workload::Scan] {
            assert_eq!(store.read(workload, async |_| Ok(7)).await.unwrap(), 7);
        }
        callers.shutdown().await;
        // The channel closes once the last report has let go of its sender.
        let all_ended = async { while starts.recv().await.is_some() {} };
        timeout(limits::REPORT_TIMEOUT / 2, all_ended)
            .await
            .unwrap();
    }
}
