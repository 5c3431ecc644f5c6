//! Click ids, and the measurements that come back with them.
//!
//! An id holds the click's key and a signature, so taking a report needs no query, and nobody can
//! report on a click that was not theirs.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hoplet_analytics::{ClickKey, Measurement};
use hoplet_domain::{Invalid, LinkId, Refusal, Tracking, limits};

use crate::Resolver;

const SIGNATURE_BYTES: usize = 10;

impl Resolver {
    pub fn measure(&self, click_id: &str, measurement: Measurement) -> Result<(), Invalid> {
        let now = self.clock.now().as_millisecond();
        let click = self
            .read_click_id(click_id)
            .ok_or_else(|| Invalid::new("id", Refusal::UnknownClickId))?;
        if now - click.at > limits::CLICK_ID_LIFETIME.as_millis() as i64 {
            return Err(Invalid::new("id", Refusal::ClickIdTooOld));
        }
        if self.config.tracking == Tracking::Engagement {
            self.pipeline
                .record_measurement(click, measurement, now.max(click.at));
        }
        Ok(())
    }

    pub(super) fn click_id(&self, click: ClickKey) -> String {
        let key = [
            &click.at.to_le_bytes()[..],
            &click.link.0.to_le_bytes(),
            &click.nonce.to_le_bytes(),
        ]
        .concat();
        let signature = blake3::keyed_hash(&self.click_id_key, &key);
        URL_SAFE_NO_PAD.encode([&key, &signature.as_bytes()[..SIGNATURE_BYTES]].concat())
    }

    fn read_click_id(&self, id: &str) -> Option<ClickKey> {
        let bytes = URL_SAFE_NO_PAD.decode(id).ok()?;
        let (at, rest) = bytes.split_first_chunk()?;
        let (link, rest) = rest.split_first_chunk()?;
        let at = i64::from_le_bytes(*at);
        let link = LinkId(i64::from_le_bytes(*link));
        let click = ClickKey {
            at,
            link,
            nonce: u32::from_le_bytes(*rest.first_chunk()?),
        };
        // Hashes compare in constant time.
        (blake3::hash(self.click_id(click).as_bytes()) == blake3::hash(id.as_bytes()))
            .then_some(click)
    }
}
