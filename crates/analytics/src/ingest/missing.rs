//! Counting visits to codes that do not exist, in bounded memory.

use foldhash::HashMap;
use hoplet_domain::{Code, DomainId, limits};
use parking_lot::Mutex;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingCode {
    pub domain: DomainId,
    pub code: Code,
    pub visits: u64,
    /// Milliseconds since 1970.
    pub last_at: i64,
}

/// Misses stay out of the click queue, so that a scan of codes cannot crowd real clicks out.
#[derive(Default)]
pub(crate) struct MissCounter {
    codes: Mutex<HashMap<(DomainId, Code), MissingCode>>,
}

impl MissCounter {
    pub(crate) fn count(&self, domain: DomainId, code: Code, at: i64) {
        let mut codes = self.codes.lock();
        let key = (domain, code.clone());
        if codes.len() >= limits::MISSING_CODES && !codes.contains_key(&key) {
            // Misra and Gries: all lose one, which clears out a scan and spares what is asked for
            // often.
            return codes.retain(|_, missing| {
                missing.visits -= 1;
                missing.visits > 0
            });
        }
        let missing = codes.entry(key).or_insert(MissingCode {
            domain,
            code,
            visits: 0,
            last_at: at,
        });
        missing.visits += 1;
        missing.last_at = at;
    }

    pub(crate) fn take(&self) -> Vec<MissingCode> {
        self.codes
            .lock()
            .drain()
            .map(|(_, missing)| missing)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_that_is_asked_for_often_stands_out_from_a_scan() {
        let counter = MissCounter::default();
        for number in 0..50_000 {
            let code = if number % 100 == 0 {
                "poster".into()
            } else {
                number.to_string()
            };
            counter.count(DomainId::DEFAULT, Code::parse(&code).unwrap(), 0);
        }
        let codes = counter.take();
        let top = codes.iter().max_by_key(|missing| missing.visits).unwrap();
        assert!(codes.len() <= limits::MISSING_CODES);
        assert!(top.code.as_str() == "poster" && (450..=500).contains(&top.visits));
    }
}
