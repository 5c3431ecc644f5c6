//! The time that a request's head is taking. hyper's own limit would also count the pause before it.

use parking_lot::Mutex;
use tokio::time::Instant;

#[derive(Default)]
pub(super) struct HeadTimer(Mutex<Phase>);

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Idle,
    ReadingHead(Instant),
    Answering,
}

impl HeadTimer {
    pub(super) fn note_bytes(&self) {
        let mut phase = self.0.lock();
        if matches!(*phase, Phase::Idle) {
            *phase = Phase::ReadingHead(Instant::now());
        }
    }

    pub(super) fn note_request(&self) {
        *self.0.lock() = Phase::Answering;
    }

    pub(super) fn note_answer(&self) {
        *self.0.lock() = Phase::Idle;
    }

    /// It is `None` unless a head has begun and is not whole yet.
    pub(super) fn started_at(&self) -> Option<Instant> {
        match *self.0.lock() {
            Phase::ReadingHead(start) => Some(start),
            Phase::Idle | Phase::Answering => None,
        }
    }
}
