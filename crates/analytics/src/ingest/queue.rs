//! The bounded queue between requests and the pipeline.

use hoplet_domain::limits;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::{ClickKey, Hit, Measurement};

const MOST_CHUNKS: usize = limits::CLICK_QUEUE_BYTES / limits::CLICK_BATCH_BYTES;

#[derive(Serialize, Deserialize)]
#[expect(
    clippy::large_enum_variant,
    reason = "a box would allocate for each visit"
)]
pub(crate) enum QueuedEvent<'a> {
    Hit(#[serde(borrow)] Hit<'a>),
    Measurement {
        at: i64,
        click: ClickKey,
        measurement: Measurement,
    },
}

/// Hits are packed into byte buffers, so the bound is on memory and holds for any headers.
#[derive(Default)]
pub(crate) struct Queue {
    chunks: Mutex<Vec<Chunk>>,
    /// Told of each chunk that becomes full.
    pub filled: Notify,
}

/// The hits that will make one batch.
pub(crate) struct Chunk {
    bytes: Vec<u8>,
    events: usize,
}

impl Queue {
    /// Never waits. Returns false if the queue is full.
    pub(crate) fn push(&self, mut event: QueuedEvent<'_>) -> bool {
        if let QueuedEvent::Hit(hit) = &mut event {
            hit.visitor = hit.visitor.cut_to_limits();
        }
        let mut chunks = self.chunks.lock();
        if chunks.last().is_none_or(Chunk::is_full) {
            if chunks.len() == MOST_CHUNKS {
                return false;
            }
            // The chunk is reserved whole, as growing would copy it under the lock. Untouched pages
            // cost nothing.
            chunks.push(Chunk {
                bytes: Vec::with_capacity(limits::CLICK_BATCH_BYTES),
                events: 0,
            });
        }
        chunks.last_mut().is_some_and(|chunk| {
            chunk.events += 1;
            let is_written = postcard::to_io(&event, &mut chunk.bytes).is_ok();
            if chunk.is_full() {
                self.filled.notify_one();
            }
            is_written
        })
    }

    /// Whether hits are arriving faster than they are taken.
    pub(crate) fn is_crowded(&self) -> bool {
        self.chunks.lock().len() > MOST_CHUNKS / 2
    }

    pub(crate) fn take(&self) -> Vec<Chunk> {
        std::mem::take(&mut self.chunks.lock())
    }

    pub(crate) fn take_full(&self) -> Vec<Chunk> {
        self.chunks
            .lock()
            .extract_if(.., |chunk| chunk.is_full())
            .collect()
    }
}

impl Chunk {
    pub(crate) fn events(&self) -> impl Iterator<Item = QueuedEvent<'_>> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || {
            let event;
            (event, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(event)
        })
    }

    /// Full a little early, so that the last hit fits.
    fn is_full(&self) -> bool {
        self.events == limits::CLICK_BATCH_CLICKS
            || self.bytes.len() + limits::HIT_BYTES > limits::CLICK_BATCH_BYTES
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use hoplet_domain::DomainId;
    use hoplet_domain::LinkId;
    use hoplet_domain::WorkspaceId;

    use super::*;
    use crate::Owner;
    use crate::Visitor;

    #[test]
    fn huge_headers_are_cut_and_a_full_queue_refuses() {
        let huge = vec![b'x'; 60_000];
        let owner = Owner {
            workspace: WorkspaceId(1),
            domain: DomainId(1),
            link: LinkId(1),
        };
        let visitor = Visitor {
            user_agent: &huge,
            referrer: &huge,
            ..Visitor::default()
        };
        let queue = Queue::default();
        let push = |at| queue.push(QueuedEvent::Hit(Hit::plain(owner, at, 0, visitor)));
        let accepted = (0..100_000).filter(|at| push(*at)).count();
        assert!(queue.is_crowded());

        let chunks = queue.take();
        assert!((10_000..100_000).contains(&accepted));
        assert!(
            chunks.iter().map(|chunk| chunk.bytes.len()).sum::<usize>()
                <= limits::CLICK_QUEUE_BYTES
        );
        assert_eq!(chunks.iter().flat_map(Chunk::events).count(), accepted);
        assert!(push(0));
    }

    #[test]
    fn a_reader_who_heeds_full_chunks_misses_nothing() {
        let long = vec![b'x'; limits::USER_AGENT_BYTES];
        let owner = Owner {
            workspace: WorkspaceId(1),
            domain: DomainId(1),
            link: LinkId(1),
        };
        let queue = Queue::default();
        let mut taken = 0;
        let count = |chunks: Vec<Chunk>| chunks.iter().map(|chunk| chunk.events).sum::<usize>();
        let hits = 2 * limits::CLICK_QUEUE_BYTES / long.len();
        for _ in 0..hits {
            let visitor = Visitor {
                user_agent: &long,
                ..Visitor::default()
            };
            assert!(queue.push(QueuedEvent::Hit(Hit::plain(owner, 0, 0, visitor))));
            if pin!(queue.filled.notified()).enable() {
                taken += count(queue.take_full());
            }
        }
        assert!(queue.take_full().is_empty());
        assert_eq!(taken + count(queue.take()), hits);
    }
}
