//! Another product's totals and click log. Both can come again, and add nothing twice.

use std::collections::{BTreeMap, HashMap};

use hoplet_db::{Connection, Error, Result, Row};
use hoplet_domain::{Dimension, LinkId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query};

use super::click_store::ClickStore;
use super::sql::tallies::Tally;
use super::sql::totals::TABLE;
use super::sql::{batches, totals};
use crate::encoding::codec;
use crate::ingest::enrich::Enricher;
use crate::ingest::queue::QueuedEvent;
use crate::{EnrichConfig, Hit};

pub struct ImportedClick<'a> {
    /// It rises from each of a link's clicks to the next.
    pub number: i64,
    pub hit: Hit<'a>,
    /// The country as it was known then, since the address may have moved.
    pub country: Option<&'a str>,
}

pub struct LogImporter {
    store: ClickStore,
    enricher: Enricher,
}

/// The import's record of a link whose totals it brought.
#[derive(Clone, Copy, PartialEq)]
struct Mark {
    imported: i64,
    last_logged: i64,
}

impl ClickStore {
    /// `(link, clicks, bots)` of links that are about to be made, and that will carry these totals
    /// from the start.
    pub async fn import_totals(&self, totals: Vec<(LinkId, u64, u64)>) -> Result<()> {
        let row = |(link, clicks, bots): (LinkId, u64, u64)| {
            [
                ("link_id", link.0),
                ("clicks", 0),
                ("bots", bots as i64),
                ("imported", clicks as i64),
            ]
            .map(|(column, value)| (column, value.into()))
        };
        let mut transaction = self.background.begin().await?;
        transaction
            .insert(TABLE, totals.into_iter().map(row).collect())
            .await?;
        transaction.commit().await
    }

    /// Takes the higher totals of a newer file. A link whose totals were not imported, or have been
    /// erased since, is left alone.
    pub async fn raise_imported_totals(&self, totals: BTreeMap<LinkId, u64>) -> Result<()> {
        let mut transaction = self.background.begin().await?;
        let marks = marks(&mut transaction, totals.keys().copied()).await?;
        let has_risen = |(link, clicks): &(LinkId, u64)| {
            marks
                .get(link)
                .is_some_and(|mark| mark.imported < *clicks as i64)
        };
        let row = |(link, clicks): (LinkId, u64)| {
            [
                ("link_id", link.0),
                ("clicks", 0),
                ("bots", 0),
                ("imported", clicks as i64),
                ("uncopied", 1),
            ]
            .map(|(column, value)| (column, value.into()))
        };
        let replace = OnConflict::column("link_id")
            .update_columns(["imported", "uncopied"])
            .to_owned();
        transaction
            .upsert(
                TABLE,
                totals.into_iter().filter(has_risen).map(row).collect(),
                Some(replace),
            )
            .await?;
        transaction.commit().await
    }

    pub fn log_importer(&self, config: EnrichConfig) -> LogImporter {
        LogImporter {
            store: self.clone(),
            enricher: Enricher::new(config).without_text_budget(),
        }
    }
}

impl LogImporter {
    /// Returns how many were new. It keeps its thread busy.
    pub async fn add(&mut self, mut clicks: Vec<ImportedClick<'_>>) -> Result<u64> {
        let links: Vec<_> =
            BTreeMap::from_iter(clicks.iter().map(|click| (click.hit.owner.link, ())))
                .into_keys()
                .collect();
        let before = marks(
            &mut self.store.background.begin().await?,
            links.iter().copied(),
        )
        .await?;
        clicks.retain(|click| {
            before
                .get(&click.hit.owner.link)
                .is_some_and(|mark| mark.last_logged < click.number)
        });
        let mut added = BTreeMap::<LinkId, (i64, i64)>::new();
        let countries = Vec::from_iter(clicks.iter().map(|click| click.country));
        for click in &clicks {
            let (count, last) = added.entry(click.hit.owner.link).or_default();
            *count += 1;
            *last = Ord::max(*last, click.number);
        }
        if added.is_empty() {
            return Ok(0);
        }
        let mut batch = self.enricher.enrich(
            clicks.into_iter().map(|click| QueuedEvent::Hit(click.hit)),
            false,
        );
        for (row, country) in batch.clicks.rows().zip(countries) {
            if let Some(country) = country
                && batch.clicks.value(row, Dimension::Country) != Some(country)
            {
                for dimension in [
                    Dimension::Region,
                    Dimension::City,
                    Dimension::Isp,
                    Dimension::Network,
                ] {
                    batch.clicks.dimension_mut(dimension).clear(row);
                }
                batch.clicks.set_value(row, Dimension::Country, country);
            }
        }
        if let Some(clickhouse) = &self.store.clickhouse {
            clickhouse
                .insert(
                    &format!("log-{}", blake3::hash(&codec::encode(&added))),
                    &batch,
                )
                .await?;
        }

        let mut transaction = self.store.background.begin().await?;
        if marks(&mut transaction, links.into_iter()).await? != before {
            return Err(Error::Refused(
                "another import is adding the same clicks".into(),
            ));
        }
        if self.store.clickhouse.is_none() {
            batches::insert(&mut transaction, &batch, batch.encode()).await?;
        }
        totals::add_now(&mut transaction, Tally::of(&batch.clicks)).await?;
        let row = |(link, (count, last)): (LinkId, (i64, i64))| {
            [
                ("link_id", link.0),
                ("clicks", 0),
                ("bots", 0),
                ("logged", count),
                ("last_logged", last),
            ]
            .map(|(column, value)| (column, value.into()))
        };
        let sum = transaction.dialect().stored_plus_inserted(TABLE, "logged");
        let advance = OnConflict::column("link_id")
            .value("logged", sum)
            .update_column("last_logged")
            .to_owned();
        transaction
            .upsert(TABLE, added.into_iter().map(row).collect(), Some(advance))
            .await?;
        transaction.commit().await?;
        Ok(batch.clicks.len() as u64)
    }
}

/// `links` are in order, which is the one in which batches lock them too.
async fn marks(
    transaction: &mut Connection,
    links: impl Iterator<Item = LinkId>,
) -> Result<HashMap<LinkId, Mark>> {
    let read = |row: &Row| {
        Ok((
            LinkId(row.get("link_id")?),
            Mark {
                imported: row.get("imported")?,
                last_logged: row.get("last_logged")?,
            },
        ))
    };
    let mut marks = HashMap::new();
    for links in Vec::from_iter(links.map(|link| link.0)).chunks(limits::VALUES_PER_STATEMENT) {
        let mut query = Query::select();
        query
            .columns(["link_id", "imported", "last_logged"])
            .from(TABLE)
            .and_where(Expr::col("imported").is_not_null());
        query
            .and_where(Expr::col("link_id").is_in(links.iter().copied()))
            .order_by("link_id", Order::Asc)
            .lock_exclusive();
        marks.extend(
            transaction
                .fetch_all(&query)
                .await?
                .iter()
                .map(read)
                .collect::<Result<Vec<_>>>()?,
        );
    }
    Ok(marks)
}
