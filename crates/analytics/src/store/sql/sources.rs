//! Which of a process's batches are stored. They may arrive in any order, as Kafka orders only a partition.

use std::ops::RangeInclusive;

use hoplet_db::{Connection, Error, Result, keep_existing};
use hoplet_domain::limits;
use sea_query::{Expr, ExprTrait, Query};
use serde::{Deserialize, Serialize};

const TABLE: &str = "click_sources";

pub(crate) type Numbers = RangeInclusive<i64>;

#[derive(Default)]
pub(crate) struct Source {
    id: i64,
    /// The highest number that is stored.
    last_batch: i64,
    open: OpenBatches,
}

/// It is stored as JSON, so the fields' names are stored format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OpenBatches {
    /// The batches below the last that have not come yet, in order.
    missing: Vec<Numbers>,
    /// Each of these may have reached ClickHouse as one insert. It knows a repeat only if that holds the same batches.
    attempted: Vec<Numbers>,
}

impl Source {
    /// It is locked until the transaction ends.
    pub(crate) async fn lock(transaction: &mut Connection, id: i64) -> Result<Self> {
        let row = [("source", id.into()), ("last_batch", 0i64.into())];
        transaction
            .upsert(TABLE, vec![row], Some(keep_existing("source")))
            .await?;
        let mut query = Query::select();
        query
            .columns(["last_batch", "open_batches"])
            .from(TABLE)
            .and_where(Expr::col("source").eq(id))
            .lock_exclusive();
        let row = transaction.fetch_optional(&query).await?;
        let row = row.ok_or_else(|| Error::unreadable("a source of clicks has gone"))?;
        let open = match row.get::<Option<&str>>("open_batches")? {
            Some(json) => serde_json::from_str(json).map_err(Error::unreadable)?,
            None => OpenBatches::default(),
        };
        Ok(Self {
            id,
            last_batch: row.get("last_batch")?,
            open,
        })
    }

    pub(crate) async fn save(&self, transaction: &mut Connection) -> Result<()> {
        let open = serde_json::to_string(&self.open).map_err(Error::unreadable)?;
        let mut update = Query::update();
        update
            .table(TABLE)
            .value("last_batch", self.last_batch)
            .value("open_batches", open)
            .and_where(Expr::col("source").eq(self.id));
        transaction.execute(&update).await?;
        Ok(())
    }

    pub(crate) fn has(&self, number: i64) -> bool {
        number <= self.last_batch && !self.open.missing.iter().any(|gap| gap.contains(&number))
    }

    pub(crate) fn attempt_with(&self, number: i64) -> Option<Numbers> {
        self.open
            .attempted
            .iter()
            .find(|attempt| attempt.contains(&number))
            .cloned()
    }

    /// It takes the place of any attempt that it overlaps.
    pub(crate) fn note_attempt(&mut self, numbers: Numbers) {
        self.forget_attempts(&numbers);
        self.open.attempted.push(numbers);
    }

    pub(crate) fn add(&mut self, numbers: &Numbers) {
        let first = *numbers.start();
        let last = *numbers.end();
        let mut missing = std::mem::take(&mut self.open.missing);
        if first > self.last_batch {
            missing.push(self.last_batch + 1..=first - 1);
        }
        for gap in missing {
            let below = *gap.start()..=Ord::min(*gap.end(), first - 1);
            let above = Ord::max(*gap.start(), last + 1)..=*gap.end();
            self.open
                .missing
                .extend([below, above].into_iter().filter(|part| !part.is_empty()));
        }
        // A batch that was lost on its way leaves a gap for ever.
        let surplus = self
            .open
            .missing
            .len()
            .saturating_sub(limits::GAPS_PER_SOURCE);
        self.open.missing.drain(..surplus);
        self.last_batch = Ord::max(self.last_batch, last);
        self.forget_attempts(numbers);
    }

    fn forget_attempts(&mut self, numbers: &Numbers) {
        self.open
            .attempted
            .retain(|attempt| attempt.end() < numbers.start() || numbers.end() < attempt.start());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn exactly_the_batches_that_were_added_are_known_whatever_their_order() {
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..100 {
            let mut source = Source::default();
            let mut added = HashSet::new();
            for _ in 0..20 {
                let first = random.random_range(1..50);
                let numbers = first..=first + random.random_range(0..3);
                source.add(&numbers);
                added.extend(numbers);
                assert!((1..60).all(|number| source.has(number) == added.contains(&number)));
            }
        }
    }
}
