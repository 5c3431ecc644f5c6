//! The bounded queue between requests and the pipeline.

use hoplet_domain::limits;
use parking_lot::Mutex;

use crate::Hit;

/// Hits are packed into byte buffers, so the bound is on memory and holds for any headers.
#[derive(Default)]
pub(crate) struct Queue {
    chunks: Mutex<Vec<Chunk>>,
}

/// The hits that will make one batch.
#[derive(Default)]
pub(crate) struct Chunk {
    bytes: Vec<u8>,
    hits: usize,
}

impl Queue {
    /// Never waits. Returns false if the queue is full.
    pub(crate) fn push(&self, hit: Hit<'_>) -> bool {
        let hit = Hit { visitor: hit.visitor.cut_to_limits(), ..hit };
        let mut chunks = self.chunks.lock();
        if chunks.last().is_none_or(Chunk::is_full) {
            if chunks.len() == limits::CLICK_QUEUE_BYTES / limits::CLICK_BATCH_BYTES {
                return false;
            }
            chunks.push(Chunk::default());
        }
        chunks.last_mut().is_some_and(|chunk| {
            chunk.hits += 1;
            postcard::to_io(&hit, &mut chunk.bytes).is_ok()
        })
    }

    pub(crate) fn take(&self) -> Vec<Chunk> {
        std::mem::take(&mut self.chunks.lock())
    }
}

impl Chunk {
    pub(crate) fn hits(&self) -> impl Iterator<Item = Hit<'_>> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || {
            let hit;
            (hit, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(hit)
        })
    }

    /// Full a little early, so that the last hit does not make the buffer double.
    fn is_full(&self) -> bool {
        self.hits == limits::CLICK_BATCH_CLICKS
            || self.bytes.len() + limits::HIT_BYTES > limits::CLICK_BATCH_BYTES
    }
}

#[cfg(test)]
mod tests {
    use hoplet_domain::{DomainId, LinkId, WorkspaceId};

    use super::*;
    use crate::{Owner, Visitor};

    #[test]
    fn huge_headers_are_cut_and_a_full_queue_refuses() {
        let huge = vec![b'x'; 60_000];
        let owner = Owner { workspace: WorkspaceId(1), domain: DomainId(1), link: LinkId(1) };
        let visitor = Visitor { user_agent: &huge, referrer: &huge, ..Visitor::default() };
        let queue = Queue::default();
        let accepted = (0..100_000).filter(|at| queue.push(Hit { owner, at: *at, visitor })).count();

        let chunks = queue.take();
        assert!((10_000..100_000).contains(&accepted));
        assert!(chunks.iter().map(|chunk| chunk.bytes.len()).sum::<usize>() <= limits::CLICK_QUEUE_BYTES);
        assert!(chunks.iter().flat_map(Chunk::hits).map(|hit| hit.at).eq(0..accepted as i64));
        assert!(queue.push(Hit { owner, at: 0, visitor }));
    }
}
