//! Reading routes from one database. Loads that wait at the same time share a query.

use std::sync::Arc;
use std::time::Duration;

use hoplet_domain::{NameKey, Route, limits};
use hoplet_store::Store;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::task::yield_now;
use tokio::time::timeout;

use crate::{Error, Result};

type RouteRequest = (NameKey, oneshot::Sender<Result<Vec<Route>>>);

pub(crate) struct RouteReader {
    pub store: Store,
    wanted: mpsc::Sender<RouteRequest>,
    patience: Duration,
}

impl RouteReader {
    /// `patience` covers the wait and the query. The task ends when the reader is dropped.
    pub(super) fn start(store: Store, connections: u32, patience: Duration) -> Self {
        let (wanted, waiting) = mpsc::channel(limits::CONCURRENT_LOADS);
        tokio::spawn(keep_reading(store.clone(), connections, waiting));
        Self {
            store,
            wanted,
            patience,
        }
    }

    /// The query starts after this call, so it sees every commit before it.
    pub(super) async fn routes(&self, key: &NameKey) -> Result<Vec<Route>> {
        let (sender, answer) = oneshot::channel();
        self.wanted
            .try_send((key.clone(), sender))
            .map_err(|_| Error::Overloaded)?;
        timeout(self.patience, answer)
            .await
            .map_err(hoplet_db::Error::from)?
            .unwrap_or(Err(Error::Overloaded))
    }
}

async fn keep_reading(store: Store, connections: u32, mut waiting: mpsc::Receiver<RouteRequest>) {
    let store = Arc::new(store);
    let connections = Arc::new(Semaphore::new(connections as usize));
    while let Some(first) = waiting.recv().await
        && let Ok(connection) = connections.clone().acquire_owned().await
    {
        // Lets the requests that have arrived already ask for theirs.
        yield_now().await;
        let rest = std::iter::from_fn(|| waiting.try_recv().ok());
        let still_wanted = [first]
            .into_iter()
            .chain(rest)
            .filter(|(_, sender)| !sender.is_closed());
        let batch = Vec::from_iter(still_wanted.take(limits::NAMES_PER_QUERY));
        let store = store.clone();
        tokio::spawn(async move {
            answer(&store, batch).await;
            drop(connection);
        });
    }
}

async fn answer(store: &Store, batch: Vec<RouteRequest>) {
    let keys = Vec::from_iter(batch.iter().map(|(key, _)| key.clone()));
    match store.routes_of(&keys).await {
        Ok(routes) => {
            for (key, sender) in batch {
                let _ = sender.send(Ok(routes.get(&key).cloned().unwrap_or_default()));
            }
        }
        // One damaged row must not take the other links with it.
        Err(hoplet_db::Error::Unreadable(_)) if batch.len() > 1 => {
            for wanted in batch {
                Box::pin(answer(store, vec![wanted])).await;
            }
        }
        Err(error) => {
            for (_, sender) in batch {
                let _ = sender.send(Err(error.clone().into()));
            }
        }
    }
}
