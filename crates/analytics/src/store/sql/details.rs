//! The table of details, and a cache of it. A detail never changes, so the cache cannot be wrong.

use std::sync::Arc;

use foldhash::HashSet;
use hoplet_db::{Connection, Result};
use hoplet_domain::limits;
use quick_cache::sync::Cache;
use sea_query::{Expr, ExprTrait, OnConflict, Query};

use crate::event::click::OwnedClick;
use crate::event::codec;
use crate::event::detail::{Detail, DetailId, Details};

pub(super) const TABLE: &str = "click_details";
const IDS_PER_QUERY: usize = 1_000;

/// It holds traits alone. Texts are longer, and only exports read them.
pub(super) struct DetailCache(Cache<DetailId, Arc<Detail>>);

impl Default for DetailCache {
    fn default() -> Self {
        Self(Cache::new(limits::CACHED_DETAILS))
    }
}

impl DetailCache {
    pub(super) async fn load(
        &self,
        connection: &mut Connection,
        ids: HashSet<DetailId>,
    ) -> Result<Details> {
        let mut details = Details::default();
        let mut missing = Vec::new();
        for id in ids {
            match self.0.get(&id) {
                Some(detail) => {
                    details.0.insert(id, detail);
                }
                None => missing.push(id.0),
            }
        }
        for ids in missing.chunks(IDS_PER_QUERY) {
            let query = Query::select()
                .columns(["id", "data"])
                .from(TABLE)
                .and_where(Expr::col("id").is_in(ids.iter().copied()))
                .take();
            for row in connection.fetch_all(&query).await? {
                let id = DetailId(row.get("id")?);
                let detail: Arc<Detail> = codec::decode(row.get("data")?)?;
                if matches!(*detail, Detail::Traits(_)) {
                    self.0.insert(id, detail.clone());
                }
                details.0.insert(id, detail);
            }
        }
        Ok(details)
    }
}

/// `last_at` is no earlier than any click that refers to them.
pub(super) async fn store(
    transaction: &mut Connection,
    details: &Details,
    last_at: i64,
) -> Result<()> {
    let mut sorted: Vec<_> = details.0.iter().collect();
    sorted.sort_unstable_by_key(|(id, _)| **id);
    let rows = sorted.into_iter().map(|(id, detail)| {
        [
            ("id", id.0.into()),
            ("last_at", last_at.into()),
            ("data", codec::encode(detail).into()),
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

pub(super) fn traits_of(clicks: &[OwnedClick]) -> HashSet<DetailId> {
    // The ids are inserted one by one, as collecting would reserve room for every click's.
    let mut ids = HashSet::default();
    for id in clicks.iter().flat_map(|(_, click)| click.traits) {
        ids.insert(id);
    }
    ids
}
