use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;

/// The time, in the microseconds that are stored. Tests stop it and move it by hand.
#[derive(Clone, Default)]
pub struct Clock {
    stopped_at: Option<Arc<AtomicI64>>,
}

impl Clock {
    pub fn stopped(at: Timestamp) -> Self {
        Self {
            stopped_at: Some(Arc::new(AtomicI64::new(at.as_microsecond()))),
        }
    }

    /// Moves a stopped clock and its clones.
    pub fn set(&self, to: Timestamp) {
        if let Some(stopped_at) = &self.stopped_at {
            stopped_at.store(to.as_microsecond(), Ordering::SeqCst);
        }
    }

    pub fn now(&self) -> Timestamp {
        let microseconds = match &self.stopped_at {
            Some(stopped_at) => stopped_at.load(Ordering::SeqCst),
            None => Timestamp::now().as_microsecond(),
        };
        Timestamp::from_microsecond(microseconds).unwrap_or_default()
    }
}
