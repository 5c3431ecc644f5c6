//! What has been read from one partition and is not stored yet.

use std::collections::{BTreeMap, VecDeque};

use hoplet_domain::limits;
use metrics::counter;
use tokio::time::{Instant, sleep};

use super::client::RETRY_PAUSE;
use super::message::Assembler;
use crate::ClickStore;
use crate::event::batch::{Batch, BatchId};
use crate::store::Backlog;

#[derive(Default)]
pub(super) struct Partition {
    assembler: Assembler,
    whole: BTreeMap<BatchId, Batch>,
    /// It is `None` if no message has come since the offset was last given out.
    next_offset: Option<i64>,
    /// Since then, the store has been waiting for further batches.
    waiting_since: Option<Instant>,
}

impl Partition {
    /// Fails with the reason why the message cannot be read.
    pub(super) fn add(&mut self, offset: i64, bytes: &[u8]) -> Result<(), String> {
        self.next_offset = Some(offset + 1);
        for (id, batch) in self.assembler.add(offset, bytes)? {
            // A repeat may have been cut short.
            if self
                .whole
                .get(&id)
                .is_none_or(|known| known.events() < batch.events())
            {
                self.whole.insert(id, batch);
            }
        }
        Ok(())
    }

    /// Returns where reading would have to start again, if that may have changed.
    pub(super) async fn store_batches(&mut self, store: &ClickStore) -> Option<i64> {
        let is_patient = self
            .waiting_since
            .is_none_or(|since| since.elapsed() < limits::KAFKA_REPEAT_PATIENCE);
        let mut unstored = std::mem::take(&mut self.whole);
        while let Some((mut first, batch)) = unstored.pop_first() {
            let after = |first: BatchId, distance: usize| BatchId {
                number: first.number + distance as i64,
                ..first
            };
            let mut batches = VecDeque::from([batch]);
            while let Some(batch) = unstored.remove(&after(first, batches.len())) {
                batches.push_back(batch);
            }
            // Once the producer has gone on, what lies between will not come here.
            let has_gone_on = unstored
                .keys()
                .next()
                .is_some_and(|next| next.source == first.source);
            let may_grow = is_patient && !has_gone_on;
            while !batches.is_empty() {
                let done =
                    store_with_retries(store, first, batches.make_contiguous(), may_grow).await;
                if done == 0 {
                    break;
                }
                batches.drain(..done);
                first = after(first, done);
            }
            for (distance, batch) in batches.into_iter().enumerate() {
                self.whole.insert(after(first, distance), batch);
            }
        }
        if !self.whole.is_empty() {
            self.waiting_since.get_or_insert_with(Instant::now);
            return None;
        }
        self.waiting_since = None;
        Some(self.assembler.safe_offset(self.next_offset.take()?))
    }
}

async fn store_with_retries(
    store: &ClickStore,
    first: BatchId,
    batches: &[Batch],
    may_grow: bool,
) -> usize {
    let mut has_warned = false;
    loop {
        let backlog = Backlog {
            first,
            batches,
            may_grow,
        };
        match store.store(backlog, None).await {
            Ok(done) => return done,
            Err(error) if !has_warned => tracing::warn!(%error, "clicks are waiting in Kafka"),
            Err(_) => {}
        }
        has_warned = true;
        counter!("hoplet_job_failures_total", "task" => "consume clicks").increment(1);
        sleep(RETRY_PAUSE).await;
    }
}
