//! Batches that wait in memory for their turn to be written to the spool.
//!
//! An enriched click is a fraction of the size of its headers, so this rides out a disk that stalls
//! for much longer than the queue could.

use std::collections::VecDeque;

use hoplet_domain::limits;

use crate::event::batch::Batch;

#[derive(Default)]
pub(crate) struct WriteBuffer {
    batches: VecDeque<EncodedBatch>,
    bytes: usize,
}

pub(crate) struct EncodedBatch {
    pub clicks: u64,
    pub bytes: Vec<u8>,
}

impl EncodedBatch {
    pub(crate) fn new(batch: &Batch) -> Self {
        let mut bytes = batch.encode();
        // The bound is on memory, so spare capacity must not escape it.
        bytes.shrink_to_fit();
        Self {
            clicks: batch.clicks.len() as u64,
            bytes,
        }
    }
}

impl WriteBuffer {
    /// Returns false if there is no room for the batch.
    pub(crate) fn push(&mut self, batch: EncodedBatch) -> bool {
        if self.bytes + batch.bytes.len() > limits::CLICK_WRITE_BUFFER_BYTES {
            return false;
        }
        self.bytes += batch.bytes.len();
        self.batches.push_back(batch);
        true
    }

    pub(crate) fn pop(&mut self) -> Option<EncodedBatch> {
        let batch = self.batches.pop_front()?;
        self.bytes -= batch.bytes.len();
        Some(batch)
    }
}
