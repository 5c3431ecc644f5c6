//! The way of a click: queue, enrich, write buffer, spool, Kafka if there is one, store.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hoplet_db::{Error, Result};
use hoplet_domain::{Code, DomainId, limits};
use metrics::{counter, gauge};
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use crate::encoding::columns::Columns;
use crate::event::batch::Batch;
use crate::ingest::enrich::Enricher;
use crate::ingest::missing::MissCounter;
use crate::ingest::queue::{Chunk, Queue, QueuedEvent};
use crate::ingest::spool::Spool;
use crate::ingest::write_buffer::{EncodedBatch, WriteBuffer};
use crate::store::Backlog;
use crate::{ClickKey, ClickStore, Describer, EnrichConfig, Hit, Kafka, Measurement};

pub struct Pipeline {
    pub describer: Describer,
    queue: Queue,
    misses: MissCounter,
    enricher: Mutex<Enricher>,

    write_buffer: Mutex<WriteBuffer>,
    spool: Mutex<Spool>,
    kafka: Option<Kafka>,
    store: ClickStore,
    /// The lock is held while delivering, as batches must arrive in order.
    delivering: tokio::sync::Mutex<()>,
    buffered: tokio::sync::Notify,
    spooled: tokio::sync::Notify,
}

impl Pipeline {
    pub fn open(
        store: ClickStore,
        kafka: Option<Kafka>,
        config: EnrichConfig,
        spool_folder: &Path,
        spool_bytes: u64,
    ) -> io::Result<Arc<Self>> {
        for reason in ["queue_full", "spool_full", "unreadable"] {
            count_dropped(reason, 0);
        }
        counter!("hoplet_click_texts_omitted_total").increment(0);
        counter!("hoplet_clicks_replayed_total").increment(0);
        let enricher = Enricher::new(config);
        Ok(Arc::new(Self {
            describer: enricher.describer(),
            queue: Queue::default(),
            enricher: Mutex::new(enricher),
            misses: MissCounter::default(),

            write_buffer: Mutex::default(),
            spool: Mutex::new(Spool::open(spool_folder, spool_bytes)?),
            kafka,
            store,
            delivering: Default::default(),
            buffered: Default::default(),
            spooled: Default::default(),
        }))
    }

    /// This is the only step on the request's path. It copies some bytes and never waits.
    pub fn record(&self, hit: Hit<'_>) {
        self.enqueue(QueuedEvent::Hit(hit));
    }

    /// A measurement takes the same way as the clicks. `at` is now, in milliseconds since 1970.
    pub fn record_measurement(&self, click: ClickKey, measurement: Measurement, at: i64) {
        self.enqueue(QueuedEvent::Measurement {
            at,
            click,
            measurement,
        });
    }

    pub fn record_miss(&self, domain: DomainId, code: Code, at: i64) {
        self.misses.count(domain, code, at);
    }

    /// Misses are not spooled: while the store is down, they are forgotten.
    pub async fn flush_misses(&self) -> Result<()> {
        self.store.add_missing_codes(self.misses.take()).await
    }

    /// They stay as they were while the spool waits for the disk.
    pub fn update_gauges(&self) {
        let Some((bytes, lag)) = self.backlog() else {
            return;
        };
        gauge!("hoplet_click_spool_bytes").set(bytes as f64);
        gauge!("hoplet_click_lag_seconds").set(lag);
    }

    /// The bytes in the spool and the age of the oldest, or `None` while it waits for the disk.
    pub fn backlog(&self) -> Option<(u64, Duration)> {
        self.spool
            .try_lock()
            .map(|spool| (spool.disk_bytes(), spool.lag()))
    }

    pub fn kafka_brokers(&self) -> Option<&str> {
        self.kafka.as_ref().map(Kafka::brokers)
    }

    /// `None` without Kafka.
    pub async fn ping_kafka(&self) -> Option<Result<()>> {
        Some(self.kafka.as_ref()?.ping().await)
    }

    /// Takes everything recorded so far to the store.
    pub async fn flush(self: &Arc<Self>) -> Result<()> {
        self.collect(Queue::take).await;
        self.write_to_spool().await;
        self.deliver().await
    }

    /// Runs until `stop`. What the store does not take then stays in the spool for the next start.
    pub async fn run(self: &Arc<Self>, stop: &CancellationToken) {
        // Each step has a loop of its own, so that it goes on while the disk or the store hangs.
        let collecting = async {
            while !stop.is_cancelled() {
                let due = Instant::now() + limits::CLICK_FLUSH_INTERVAL;
                // Waiting for the interval alone would let heavy traffic fill the queue.
                loop {
                    tokio::select! {
                        biased;
                        () = stop.cancelled() => break,
                        () = sleep_until(due) => break,
                        () = self.queue.filled.notified() => self.collect(Queue::take_full).await,
                    }
                }
                self.collect(Queue::take).await;
            }
            self.collect(Queue::take).await;
        };
        let writing = stop.run_until_cancelled(async {
            loop {
                self.buffered.notified().await;
                self.write_to_spool().await;
            }
        });
        let delivering = stop.run_until_cancelled(async {
            loop {
                if let Err(error) = self.deliver().await {
                    tracing::warn!(%error, "clicks are waiting in the spool");
                }
                self.spooled.notified().await;
            }
        });
        tokio::join!(collecting, writing, delivering);
        self.write_to_spool().await;

        if !matches!(
            timeout(limits::SHUTDOWN_GRACE, self.deliver()).await,
            Ok(Ok(()))
        ) {
            let lost = self.spool.lock().clicks_in_memory();
            tracing::warn!(lost, "clicks stay in the spool until the next start");
        }
    }

    /// Takes clicks from Kafka to the store, for ever. Without Kafka it returns at once.
    pub async fn consume(&self) {
        if let Some(kafka) = &self.kafka {
            kafka.consume(&self.store).await;
        }
    }

    fn enqueue(&self, event: QueuedEvent<'_>) {
        if !self.queue.push(event) {
            count_dropped("queue_full", 1);
        }
    }

    async fn collect(self: &Arc<Self>, take: fn(&Queue) -> Vec<Chunk>) {
        self.blocking(move |pipeline| {
            let mut enricher = pipeline.enricher.lock();
            enricher.reload_changed_files();
            for chunk in take(&pipeline.queue) {
                let batch = enricher.enrich(chunk.events(), pipeline.queue.is_crowded());

                let encoded = EncodedBatch::new(&batch);
                let clicks = encoded.clicks;
                if !pipeline.write_buffer.lock().push(encoded) {
                    count_dropped("queue_full", clicks);
                }
            }
        })
        .await;
        // This also happens without new clicks, which is what makes a failed delivery be tried
        // again.
        self.buffered.notify_one();
    }

    async fn write_to_spool(self: &Arc<Self>) {
        self.blocking(|pipeline| {
            loop {
                // The spool is locked first, so that two callers cannot change the order of
                // batches.
                let mut spool = pipeline.spool.lock();
                let Some(EncodedBatch { clicks, bytes }) = pipeline.write_buffer.lock().pop()
                else {
                    break;
                };
                if !spool.push(clicks, bytes) {
                    count_dropped("spool_full", clicks);
                }
            }
        })
        .await;
        self.spooled.notify_one();
    }

    async fn deliver(self: &Arc<Self>) -> Result<()> {
        let _in_order = self.delivering.lock().await;
        while let Some((id, bytes)) = self
            .blocking(|pipeline| pipeline.spool.lock().oldest())
            .await
            .flatten()
        {
            let bytes = bytes.map_err(Error::unreadable)?;
            let Ok(batch) = Batch::decode(&bytes, Columns::All) else {
                let clicks = self
                    .blocking(|pipeline| pipeline.spool.lock().set_oldest_aside())
                    .await;
                count_dropped("unreadable", clicks.unwrap_or_default());
                continue;
            };
            let delivered = match &self.kafka {
                Some(kafka) => {
                    kafka.produce(id, &batch).await?;
                    1
                }
                None => {
                    let backlog = Backlog {
                        first: id,
                        batches: &self.with_following(batch).await,
                        may_grow: false,
                    };
                    self.store.store(backlog, Some(bytes)).await?
                }
            };
            self.blocking(move |pipeline| {
                for _ in 0..delivered {
                    pipeline.spool.lock().remove_oldest();
                }
            })
            .await;
        }
        Ok(())
    }

    /// Adds as many of the waiting batches as one insert can take.
    async fn with_following(self: &Arc<Self>, oldest: Batch) -> Vec<Batch> {
        let mut events = oldest.events();
        let mut batches = vec![oldest];
        if !self.store.wants_large_inserts() {
            return batches;
        }
        let following = self.blocking(move |pipeline| {
            let mut following = Vec::new();
            for distance in 1..limits::BATCHES_PER_INSERT {
                let bytes = pipeline.spool.lock().following(distance);
                let Some(Ok(batch)) = bytes.map(|bytes| Batch::decode(&bytes, Columns::All)) else {
                    break;
                };
                events += batch.events();
                if events > limits::CLICK_BATCH_CLICKS {
                    break;
                }
                following.push(batch);
            }
            following
        });
        batches.extend(following.await.unwrap_or_default());
        batches
    }

    /// `None` if the work panicked, which the panic hook has logged.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Option<T> {
        let pipeline = self.clone();
        spawn_blocking(move || work(&pipeline)).await.ok()
    }
}

fn count_dropped(reason: &'static str, clicks: u64) {
    counter!("hoplet_clicks_dropped_total", "reason" => reason).increment(clicks);
}

#[cfg(test)]
mod tests {
    use hoplet_db::Location;
    use hoplet_domain::LinkId;
    use hoplet_domain::WorkspaceId;

    use super::*;
    use crate::Owner;
    use crate::Visitor;

    #[tokio::test]
    async fn a_stalled_disk_loses_none_of_ten_seconds_at_full_load() {
        const CLICKS: u32 = 10 * 20_000;
        let folder = tempfile::tempdir().unwrap();
        let location = Location::sqlite(&folder.path().join("clicks.db"));
        let store = ClickStore::open(&location, 1, true, None).await.unwrap();
        let config = EnrichConfig {
            visitor_key: [7; 32],
            geoip_files: Vec::new(),
            store_addresses: false,
        };
        let spool_folder = folder.path().join("spool");
        let pipeline =
            Pipeline::open(store.clone(), None, config, &spool_folder, u64::MAX).unwrap();

        // A write that hangs holds the spool just as this thread does.
        let (end_stall, stall_ended) = std::sync::mpsc::channel::<()>();
        let stalled = pipeline.clone();
        std::thread::spawn(move || {
            let _spool = stalled.spool.lock();
            stall_ended.recv().unwrap();
        });
        while !pipeline.spool.is_locked() {
            std::thread::yield_now();
        }

        let owner = Owner {
            workspace: WorkspaceId(1),
            domain: DomainId(1),
            link: LinkId(1),
        };
        let referrer = format!("https://example.org/?{}", "a".repeat(600));
        let visitor = Visitor {
            referrer: referrer.as_bytes(),
            ..Visitor::default()
        };
        let stop = CancellationToken::new();
        let visit = async {
            for nonce in 0..CLICKS {
                pipeline.record(Hit::plain(owner, 1_800_000_000_000, nonce, visitor));
                // The pace is the pipeline's own, so that a slow machine drops nothing.
                while pipeline.queue.is_crowded() {
                    tokio::time::sleep(Duration::from_millis(5)).await;
                }
            }
            end_stall.send(()).unwrap();
            stop.cancel();
        };
        let both = async { tokio::join!(pipeline.run(&stop), visit) };
        timeout(Duration::from_mins(2), both)
            .await
            .expect("the queue is emptied during the stall");

        pipeline.flush().await.unwrap();
        assert_eq!(
            store.totals(&[owner.link]).await.unwrap()[&owner.link].bots,
            u64::from(CLICKS)
        );
    }
}
