//! The open connections, each a task.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use hoplet_domain::limits;
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};
use tokio::time::Instant;

use super::activity::Activity;

/// Finding the idle ones takes a pass over all, so one pass closes this part of them.
const CLOSED_AT_ONCE_ONE_IN: usize = 16;

#[derive(Default)]
pub(super) struct Connections {
    tasks: JoinSet<()>,
    open: HashMap<Id, (AbortHandle, Arc<Activity>)>,
}

impl Connections {
    /// A connection that was told to close does not count.
    pub(super) fn len(&self) -> usize {
        self.open.len()
    }

    pub(super) fn spawn(
        &mut self,
        activity: Arc<Activity>,
        serving: impl Future<Output = ()> + Send + 'static,
    ) {
        let task = self.tasks.spawn(serving);
        self.open.insert(task.id(), (task, activity));
    }

    /// Waits for one to end. Returns `None` if there is none.
    pub(super) async fn remove_next_ended(&mut self) -> Option<()> {
        let ended = self.tasks.join_next_with_id().await?;
        self.remove(ended);
        Some(())
    }

    pub(super) fn remove_ended(&mut self) {
        while let Some(ended) = self.tasks.try_join_next_with_id() {
            self.remove(ended);
        }
    }

    fn remove(&mut self, ended: Result<(Id, ()), JoinError>) {
        let id = match ended {
            Ok((id, ())) => id,
            Err(error) => error.id(),
        };
        self.open.remove(&id);
    }

    /// Returns whether any was idle.
    pub(super) fn close_longest_idle(&mut self) -> bool {
        let now = Instant::now();
        let mut idle = Vec::new();
        for (id, (_, activity)) in &self.open {
            let idle_time = activity.idle_time(now);
            if idle_time >= limits::SHORTEST_IDLE_TIME {
                idle.push((idle_time, *id));
            }
        }
        idle.sort_unstable_by_key(|(idle_time, _)| Reverse(*idle_time));
        idle.truncate(self.open.len().div_ceil(CLOSED_AT_ONCE_ONE_IN));
        for (_, id) in &idle {
            if let Some((task, _)) = self.open.remove(id) {
                task.abort();
            }
        }
        !idle.is_empty()
    }

    pub(super) async fn close_all(mut self) {
        self.tasks.shutdown().await;
    }
}
