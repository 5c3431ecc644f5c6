//! From a batch to its messages, and back.

use std::collections::BTreeMap;

use hoplet_domain::limits;
use serde::{Deserialize, Serialize};

use crate::event::batch::{Batch, BatchId};
use crate::event::json::{Event, as_text};

const VERSION: u32 = 1;
/// No process gets this far, and sums of numbers cannot overflow.
const HIGHEST_NUMBER: i64 = i64::MAX / 2;

#[derive(Serialize, Deserialize)]
struct Message<'a> {
    version: u32,
    #[serde(with = "as_text")]
    producer: i64,
    batch: i64,
    index: usize,
    count: usize,
    #[serde(flatten)]
    event: Event<'a>,
}

pub(super) fn messages(id: BatchId, batch: &Batch) -> impl Iterator<Item = Vec<u8>> {
    let clicks = batch
        .click_events()
        .map(|click| Event::Click(Box::new(click)));
    let events = clicks.chain(batch.measurement_events().map(Event::Measurement));
    let count = batch.clicks.len() + batch.measurement_events().count();
    events.enumerate().map(move |(index, event)| {
        let message = Message {
            version: VERSION,
            producer: id.source,
            batch: id.number,
            index,
            count,
            event,
        };
        serde_json::to_vec(&message).unwrap_or_default()
    })
}

/// The batches of one partition that are not whole yet.
#[derive(Default)]
pub(super) struct Assembler(BTreeMap<BatchId, Unfinished>);

struct Unfinished {
    first_offset: i64,
    /// The batch has every message before this index that could be read.
    next_index: usize,
    batch: Batch,
}

impl Assembler {
    /// Gives the batches that the message completes, or why it cannot be read.
    pub(super) fn add(
        &mut self,
        offset: i64,
        bytes: &[u8],
    ) -> Result<Vec<(BatchId, Batch)>, String> {
        let Message {
            version,
            producer,
            batch: number,
            index,
            count,
            event,
        } = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        if version != VERSION
            || index >= count
            || count > limits::CLICK_BATCH_CLICKS
            || !(1..=HIGHEST_NUMBER).contains(&number)
            || producer < 1
        {
            return Err(format!(
                "it is message {index} of {count} in batch {number}, in version {version}"
            ));
        }
        let id = BatchId {
            source: producer,
            number,
        };
        // The producer has gone on, so what is missing of its earlier batches will not come.
        let earlier = BatchId { number: 0, ..id }..id;
        let mut finished: Vec<_> = self
            .0
            .extract_if(earlier, |_, _| true)
            .map(|(id, open)| (id, open.batch))
            .collect();
        let open = self.0.entry(id).or_insert_with(|| Unfinished {
            first_offset: offset,
            next_index: 0,
            batch: Batch::default(),
        });
        if index >= open.next_index {
            open.next_index = index + 1;
            if let Err(cause) = open.batch.add_event(event) {
                tracing::warn!(
                    offset,
                    cause,
                    "a message from Kafka has a value that cannot be used"
                );
                metrics::counter!("hoplet_kafka_poison_total").increment(1);
            }
        }
        if open.next_index == count {
            finished.extend(self.0.remove(&id).map(|open| (id, open.batch)));
        }
        Ok(finished)
    }

    /// Returns where reading would have to start again, once all before `next_offset` has been
    /// added and stored.
    pub(super) fn safe_offset(&mut self, next_offset: i64) -> i64 {
        // Their producer died in the middle. It still has them in its spool, and sends them whole
        // if it returns.
        let oldest_first: BTreeMap<_, _> = self
            .0
            .iter()
            .map(|(id, open)| (open.first_offset, *id))
            .collect();
        for (index, (offset, id)) in oldest_first.into_iter().rev().enumerate() {
            if next_offset - offset > limits::KAFKA_BATCH_SPREAD
                || index >= limits::UNFINISHED_BATCHES
            {
                self.0.remove(&id);
            }
        }
        self.0
            .values()
            .map(|open| open.first_offset)
            .fold(next_offset, i64::min)
    }
}

#[cfg(test)]
mod tests {
    use hoplet_domain::DomainId;
    use hoplet_domain::LinkId;
    use hoplet_domain::WorkspaceId;

    use super::*;
    use crate::ClickKey;
    use crate::EnrichConfig;
    use crate::Hit;
    use crate::Measurement;
    use crate::Owner;

    use crate::Visitor;
    use crate::ingest::enrich::Enricher;
    use crate::ingest::queue;

    fn batch(clicks: u32) -> Batch {
        let config = EnrichConfig {
            visitor_key: [7; 32],
            geoip_files: Vec::new(),
            store_addresses: true,
        };
        let owner = Owner {
            workspace: WorkspaceId(1),
            domain: DomainId(2),
            link: LinkId(i64::MAX),
        };
        let visitor = Visitor {
            address: Some([79, 200, 0, 1].into()),
            user_agent: b"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
            referrer: b"https://t.co/a",
            languages: b"de",
            ..Visitor::default()
        };
        let hits = (0..clicks).map(|nonce| {
            queue::QueuedEvent::Hit(Hit::plain(owner, 1_800_000_000_123, nonce, visitor))
        });
        Enricher::new(config).enrich(hits, false)
    }

    fn of(source: i64, number: i64, clicks: u32) -> Vec<Vec<u8>> {
        messages(BatchId { source, number }, &batch(clicks)).collect()
    }

    #[test]
    fn the_documented_messages_are_what_is_sent_and_read_back_whole() {
        let mut sent = batch(1);
        let click = ClickKey {
            at: 1_800_000_000_123,
            link: LinkId(i64::MAX),
            nonce: 0,
        };
        sent.measurements.push((
            click,
            Measurement::parse(Some("412x915"), None, Some(5_300), true).unwrap(),
        ));
        let mut assembler = Assembler::default();
        let mut received = Vec::new();
        let mut documented = include_str!("../../../../../docs/events.md")
            .split("```json")
            .skip(1);
        for message in messages(
            BatchId {
                source: 77,
                number: 3,
            },
            &sent,
        ) {
            let example = documented.next().unwrap().split("```").next().unwrap();
            let [ours, theirs] = [&message, example.as_bytes()]
                .map(|text| serde_json::from_slice::<serde_json::Value>(text).unwrap());
            assert_eq!(ours, theirs, "{ours}");
            received.extend(assembler.add(0, &message).unwrap());
        }
        let raw = |batch: &Batch| format!("{:?} {:?}", batch.raw_clicks(), batch.measurements);
        assert_eq!(raw(&received[0].1), raw(&sent));
    }

    #[test]
    fn batches_come_out_whole_however_they_are_mixed_cut_and_repeated() {
        let first = of(1, 1, 3);
        let second = of(1, 2, 2);
        let other = of(2, 1, 2);
        let stream = [
            &first[..2],
            &other[..1],
            &first[..],
            &second[..1],
            &first[..],
            &other[1..],
            &second[..],
        ]
        .concat();
        let mut assembler = Assembler::default();
        let mut finished = Vec::new();
        let mut safe = Vec::new();
        for (offset, message) in (0..).zip(&stream) {
            finished.extend(
                assembler
                    .add(offset, message)
                    .unwrap()
                    .iter()
                    .map(|(id, batch)| (id.source, id.number, batch.clicks.len())),
            );
            safe.push(assembler.safe_offset(offset + 1));
        }
        assert_eq!(finished, [(1, 1, 3), (1, 1, 3), (2, 1, 2), (1, 2, 2)]);
        assert_eq!(safe, [0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 6, 6, 13]);
        assert!(assembler.add(13, b"{}").is_err());
    }
}
