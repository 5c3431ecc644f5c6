//! The table of user agents and referrers.

use hoplet_db::{Connection, Result};
use hoplet_domain::limits;
use sea_query::{Expr, ExprTrait, OnConflict, Query};

use crate::event::batch::Batch;
use crate::event::clicks::Clicks;
use crate::event::header_text::{TextId, Texts, decode_text, encode_text};

pub(crate) const TABLE: &str = "click_details";

/// Returns the clicks with their texts. Those in `known` are not read.
pub(crate) async fn with_texts(
    connection: &mut Connection,
    clicks: Clicks,
    known: Texts,
) -> Result<Batch> {
    let mut texts = known;
    let missing = clicks
        .text_ids()
        .filter(|id| !texts.contains_key(id))
        .collect();
    for (id, data) in read(connection, missing).await? {
        texts.insert(id, decode_text(&data)?);
    }
    Ok(Batch {
        clicks,
        texts,
        ..Batch::default()
    })
}

/// The ids may repeat.
pub(super) async fn read(
    connection: &mut Connection,
    mut ids: Vec<TextId>,
) -> Result<Vec<(TextId, Vec<u8>)>> {
    ids.sort_unstable();
    ids.dedup();
    let mut found = Vec::new();
    for ids in ids.chunks(limits::TEXTS_PER_READ) {
        let mut query = Query::select();
        query
            .columns(["id", "data"])
            .from(TABLE)
            .and_where(Expr::col("id").is_in(ids.iter().map(|id| id.0)));
        for row in connection.fetch_all(&query).await? {
            found.push((TextId(row.get("id")?), row.get("data")?));
        }
    }
    Ok(found)
}

/// `last_at` is no earlier than any click that refers to them.
pub(super) async fn store(transaction: &mut Connection, texts: &Texts, last_at: i64) -> Result<()> {
    let mut sorted = Vec::from_iter(texts);
    sorted.sort_unstable_by_key(|(id, _)| **id);
    let rows = sorted.into_iter().map(|(id, text)| {
        [
            ("id", id.0.into()),
            ("last_at", last_at.into()),
            ("data", encode_text(text).into()),
        ]
    });
    let latest = transaction
        .dialect()
        .greater_of_stored_and_inserted(TABLE, "last_at");
    transaction
        .upsert(
            TABLE,
            rows.collect(),
            Some(OnConflict::column("id").value("last_at", latest).to_owned()),
        )
        .await
}
