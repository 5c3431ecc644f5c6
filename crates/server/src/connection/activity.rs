//! What a connection is doing, so that the one that has been idle longest can make room for
//! another.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use tokio::time::Instant;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(super) struct Activity {
    /// The server is working on a request, rather than waiting for the client.
    is_busy: AtomicBool,
    /// The time is in milliseconds since [`EPOCH`].
    last_progress: AtomicU64,
}

impl Activity {
    pub(super) fn new() -> Self {
        let activity = Self {
            is_busy: AtomicBool::new(false),
            last_progress: AtomicU64::new(0),
        };
        activity.note_progress(Instant::now());
        activity
    }

    pub(super) fn start_working(&self) {
        self.is_busy.store(true, Ordering::Relaxed);
    }

    pub(super) fn stop_working(&self) {
        self.is_busy.store(false, Ordering::Relaxed);
    }

    pub(super) fn start_waiting(&self, now: Instant) {
        self.note_progress(now);
        self.stop_working();
    }

    pub(super) fn note_progress(&self, now: Instant) {
        self.last_progress.store(
            now.duration_since(*EPOCH).as_millis() as u64,
            Ordering::Relaxed,
        );
    }

    /// Returns how long the client has kept the server waiting.
    pub(super) fn idle_time(&self, now: Instant) -> Duration {
        if self.is_busy.load(Ordering::Relaxed) {
            return Duration::ZERO;
        }
        now.duration_since(
            *EPOCH + Duration::from_millis(self.last_progress.load(Ordering::Relaxed)),
        )
    }
}
