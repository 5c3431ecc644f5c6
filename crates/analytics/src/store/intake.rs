//! Storing each batch once.

use hoplet_db::Result;
use hoplet_domain::limits;
use metrics::counter;

use super::click_store::ClickStore;
use super::clickhouse::ClickHouse;
use super::sql::delayed::Stage;
use super::sql::sources::{Numbers, Source};
use super::sql::{batches, delayed, totals};
use crate::event::batch::{Batch, BatchId};

/// Batches of one process with consecutive numbers. There is at least one.
pub(crate) struct Backlog<'a> {
    pub first: BatchId,
    pub batches: &'a [Batch],
    /// The batches that follow may yet be read.
    pub may_grow: bool,
}

impl ClickStore {
    /// Each insert makes new parts in several of ClickHouse's tables, so it wants few and large ones.
    pub(crate) fn wants_large_inserts(&self) -> bool {
        self.clickhouse.is_some()
    }

    /// Stores the first batches, and returns how many are done with. That is none only while it
    /// waits for the backlog to grow. `encoded` is the first batch, if the caller has it so.
    pub(crate) async fn store(
        &self,
        backlog: Backlog<'_>,
        encoded: Option<Vec<u8>>,
    ) -> Result<usize> {
        if let Some(clickhouse) = &self.clickhouse {
            return self.store_in_clickhouse(clickhouse, backlog).await;
        }
        let number = backlog.first.number;
        let batch = &backlog.batches[0];
        self.commit(
            backlog.first,
            number..=number,
            batch,
            Some(encoded.unwrap_or_else(|| batch.encode())),
        )
        .await?;
        Ok(1)
    }

    async fn store_in_clickhouse(
        &self,
        clickhouse: &ClickHouse,
        backlog: Backlog<'_>,
    ) -> Result<usize> {
        let first = backlog.first;
        let mut transaction = self.background.begin().await?;
        let mut source = Source::lock(&mut transaction, first.source).await?;
        // The token covers a repeat that comes soon, as after a failure below, and this one of any age.
        if source.has(first.number) {
            count_replay(&backlog.batches[0]);
            return Ok(1);
        }
        let at_hand = first.number..=first.number + (backlog.batches.len() as i64 - 1);
        let numbers = match source.attempt_with(first.number) {
            Some(attempt)
                if attempt.start() == at_hand.start() && attempt.end() <= at_hand.end() =>
            {
                attempt
            }
            Some(_) if backlog.may_grow => return Ok(0),
            _ => backlog.new_insert(&source),
        };
        let count = numbers.clone().count();
        let joined = Batch::joined(&backlog.batches[..count]);
        source.note_attempt(numbers.clone());
        source.save(&mut transaction).await?;
        // ClickHouse shows the clicks before the second transaction has listed the delayed ones.
        delayed::list(&mut transaction, first, &joined, Stage::AboutToBeStored).await?;
        transaction.commit().await?;

        let token = format!("{}-{}", first.source, first.number);
        clickhouse.insert(&token, &joined).await?;
        self.commit(first, numbers, &joined, None).await?;
        Ok(count)
    }

    /// `encoded` is `None` if ClickHouse has the clicks.
    async fn commit(
        &self,
        first: BatchId,
        numbers: Numbers,
        batch: &Batch,
        encoded: Option<Vec<u8>>,
    ) -> Result<()> {
        let mut transaction = self.background.begin().await?;
        let mut source = Source::lock(&mut transaction, first.source).await?;
        if source.has(first.number) {
            count_replay(batch);
            return Ok(());
        }
        source.add(&numbers);
        source.save(&mut transaction).await?;
        if let Some(encoded) = encoded {
            batches::insert(&mut transaction, batch, encoded).await?;
        }
        totals::add(&mut transaction, &batch.clicks).await?;
        // This comes last, as it takes a lock that all nodes share.
        delayed::list(&mut transaction, first, batch, Stage::Stored).await?;
        transaction.commit().await?;
        counter!("hoplet_clicks_stored_total").increment(batch.clicks.len() as u64);
        Ok(())
    }
}

impl Backlog<'_> {
    fn new_insert(&self, source: &Source) -> Numbers {
        let mut last = self.first.number;
        let mut events = self.batches[0].events();
        for batch in self.batches[1..]
            .iter()
            .take(limits::BATCHES_PER_INSERT - 1)
        {
            events += batch.events();
            let is_taken = source.has(last + 1) || source.attempt_with(last + 1).is_some();
            if is_taken || events > limits::CLICK_BATCH_CLICKS {
                break;
            }
            last += 1;
        }
        self.first.number..=last
    }
}

fn count_replay(batch: &Batch) {
    counter!("hoplet_clicks_replayed_total").increment(batch.clicks.len() as u64);
}
