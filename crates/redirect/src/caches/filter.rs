//! A Bloom filter of the codes that exist. It only decides who waits: no answer rests on it.

use std::sync::atomic::{AtomicU64, Ordering};

use fastbloom::AtomicBloomFilter;
use hoplet_domain::{NameKey, limits};
use hoplet_store::Store;
use tokio::sync::Semaphore;

use crate::{Error, Result};

/// This number is best at six bits for a code, where one unknown code in 18 passes, and it
/// tolerates fewer bits.
const HASHES: u32 = 4;

pub(crate) struct CodeFilter {
    codes: AtomicBloomFilter,
    /// The filter is whole if a scan has finished that began after the last gap in the feed.
    gaps: AtomicU64,
    scanned_after_gaps: AtomicU64,
    waiting: Semaphore,
    running: Semaphore,
}

impl CodeFilter {
    /// Doubtful codes get half of the `connections` at most.
    pub(crate) fn new(bytes: u64, connections: u32) -> Self {
        Self {
            codes: AtomicBloomFilter::with_num_bits(bytes as usize * 8).hashes(HASHES),
            gaps: 1.into(),
            scanned_after_gaps: 0.into(),
            waiting: Semaphore::new(limits::DOUBTFUL_LOADS),
            running: Semaphore::new((connections as usize / 2).max(1)),
        }
    }

    pub(crate) fn add(&self, key: &NameKey) {
        self.codes.insert(key.folded.as_str());
    }

    pub(crate) fn note_gap(&self) {
        self.gaps.fetch_add(1, Ordering::SeqCst);
    }

    pub(crate) async fn complete(&self, store: &Store) -> Result<()> {
        let gaps = self.gaps.load(Ordering::SeqCst);
        let mut last = String::new();
        while !self.is_whole() {
            let mut codes = store
                .folded_codes_after(&last, limits::CODES_PER_SCAN)
                .await?;
            for code in codes.iter() {
                self.codes.insert(code.as_str());
            }
            let Some(next) = codes.pop() else {
                self.scanned_after_gaps.store(gaps, Ordering::SeqCst);
                tracing::info!("the Bloom filter holds every code");
                break;
            };
            last = next;
        }
        Ok(())
    }

    pub(crate) fn is_probably_missing(&self, key: &NameKey) -> bool {
        self.is_whole() && !self.codes.contains(key.folded.as_str())
    }

    pub(crate) async fn run_at_low_priority<T>(
        &self,
        read: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let _place = self.waiting.try_acquire().map_err(|_| Error::Overloaded)?;
        let in_turn = async {
            let _turn = self.running.acquire().await;
            read.await
        };
        tokio::time::timeout(limits::STATEMENT_TIMEOUT, in_turn)
            .await
            .unwrap_or(Err(Error::Overloaded))
    }

    fn is_whole(&self) -> bool {
        self.gaps.load(Ordering::SeqCst) == self.scanned_after_gaps.load(Ordering::SeqCst)
    }
}
