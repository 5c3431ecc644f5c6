//! If a hash here changes, stored clicks would be misread: see `codec.rs`.

use hoplet_domain::{Dimension, DomainId, LinkId, WorkspaceId};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::codec;
use super::columns::Columns;
use crate::event::batch::Batch;
use crate::event::click::{Click, VisitorHashes};
use crate::event::header_text::HeaderText;
use crate::query::summary::{Breakdowns, Summary};
use crate::{BotReason, Measurement, Owner};

/// The numbers are far apart, and most columns have gaps.
fn batch(clicks: u32) -> Batch {
    let mut batch = Batch::default();
    for number in 0..clicks {
        let spread = u64::from(number).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let row = batch.clicks.push(Click {
            owner: Owner {
                workspace: WorkspaceId(1),
                domain: DomainId(i64::from(number / 7)),
                link: LinkId(i64::MAX >> (number / 3 % 60)),
            },
            at: (spread >> 23) as i64,
            nonce: spread as u32,
            bot: (number % 5 == 1).then_some(BotReason::Preview),
            hashes: (number % 4 > 0).then_some(VisitorHashes {
                visitor: spread,
                address: !spread,
            }),
            address: (number % 9 == 2).then(|| [192, 0, 2, number as u8].into()),
        });
        if number % 2 == 0 {
            batch
                .clicks
                .set_value(row, Dimension::City, &format!("Город {}", number % 300));
            let id = batch.add_text(&HeaderText::new("Lynx/2.9"));
            batch.clicks.user_agents.set(row, id);
        }
        if number % 11 == 0 {
            let measurement =
                Measurement::parse(Some("1x2"), Some("wifi"), Some(number.into()), true);
            batch
                .clicks
                .measure(row, &measurement.unwrap().about_part(7));
        }
    }
    batch
}

fn summary_of(batch: &Batch) -> Summary {
    let mut summary = Summary::default();
    summary.add(&batch.clicks, &Vec::from_iter(batch.clicks.rows()));
    summary
}

#[test]
fn clicks_come_back_as_they_were_at_any_length() {
    for clicks in [0, 1, 127, 128, 129, 1_000] {
        let written = batch(clicks);
        let read = Batch::decode(&written.encode(), Columns::All).unwrap();
        assert_eq!(
            format!("{:?}", read.raw_clicks()),
            format!("{:?}", written.raw_clicks())
        );
        assert_eq!(read.clicks.owners, written.clicks.owners);
    }
}

#[test]
fn the_stored_formats_are_pinned() {
    let summary = summary_of(&batch(1));
    let bytes = [
        batch(200).encode(),
        summary.breakdowns.encode(),
        codec::encode(&summary.extras),
    ]
    .concat();
    assert_eq!(&blake3::hash(&bytes).to_hex()[..16], "c482d79b71aa262f");
}

#[test]
fn a_dimension_of_a_later_release_survives_a_merge_and_a_summary() {
    let mut later = batch(10);
    later
        .clicks
        .dimension_named("weather")
        .set(4, "rain".into());
    let mut merged = batch(3);
    merged.append(Batch::decode(&later.encode(), Columns::All).unwrap());
    let mut rewritten = Batch::decode(&merged.take(&[7, 0]).encode(), Columns::All).unwrap();

    let mut breakdowns = Breakdowns::decode(&summary_of(&rewritten).breakdowns.encode()).unwrap();
    assert_eq!(
        breakdowns.of("weather").breakdown(2, 5).values,
        [("rain".into(), 1)]
    );
    assert_eq!(rewritten.clicks.value(0, Dimension::City), Some("Город 4"));
    assert_eq!(
        rewritten.clicks.dimension_named("weather").get(0).unwrap(),
        "rain"
    );
}

#[test]
fn damaged_bytes_are_refused_or_read_without_a_panic() {
    let sound = batch(40).encode();
    let random = &mut StdRng::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..3_000 {
        let mut bytes = sound.clone();
        bytes[random.random_range(0..sound.len())] = random.random();
        match Batch::decode(&bytes, Columns::All) {
            Ok(batch) => assert_eq!(batch.raw_clicks().len(), 40),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
