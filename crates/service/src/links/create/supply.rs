//! Where the codes of new links come from. Whichever way it is, the link table has the last word.
//!
//! No source keeps its place in the database. After a rollback, that place would lead to codes
//! which have been handed out and which the table no longer has.

use std::ops::Range;

use hoplet_domain::{Code, CodeGenerator, Refusal, SHORT_CODES, limits, named_enum, random_code};
use jiff::Timestamp;
use rand::TryRng;
use rand::rngs::SysRng;

use crate::kernel::{Error, Result, Transaction};

/// A snowflake is milliseconds since 1970 in 42 bits, which last until 2109, then these.
const NODE_BITS: u32 = 10;
const SEQUENCE_BITS: u32 = 12;

named_enum! {
    pub enum CodeSource {
        Ranges = "ranges",
        Pool = "pool",
        Snowflake = "snowflake",
    }
}

/// What this process has been given and not yet used.
pub(crate) struct CodeSupply {
    source: CodeSource,
    generator: CodeGenerator,
    numbers: Range<u64>,
    numbers_drawn_at: Timestamp,
    node_number: u64,
    /// Milliseconds above a sequence number. It only ever moves forward, whatever the clock does.
    ticks: Range<u64>,
}

impl CodeSupply {
    pub(crate) fn new(source: CodeSource, generator: CodeGenerator) -> Self {
        let node_number = rand::random_range(0..1 << NODE_BITS);
        Self {
            source,
            generator,
            numbers: 0..0,
            numbers_drawn_at: Timestamp::MIN,
            node_number,
            ticks: 0..0,
        }
    }

    /// A lease that was taken in a commit that was rolled back will be given to someone else.
    pub(super) fn forget_lease(&mut self) {
        self.ticks = 0..0;
    }

    /// A code that is taken is likely to be followed by the rest of an earlier range.
    pub(super) fn leave_range(&mut self) {
        self.numbers = 0..0;
    }

    pub(super) async fn short(
        &mut self,
        transaction: &mut Transaction,
        now: Timestamp,
    ) -> Result<Code> {
        let code = match self.source {
            CodeSource::Ranges => {
                let number = self.next_number(now)?;
                self.generator.short(number)
            }
            CodeSource::Snowflake => {
                let number = self.next_snowflake(transaction, now).await?;
                self.generator.long(number)
            }
            CodeSource::Pool => Some(random_code(fresh_random()?)),
        };
        code.ok_or(Error::Unavailable(Refusal::CodesExhausted))
    }

    pub(super) fn readable(&mut self, now: Timestamp) -> Result<Code> {
        let number = self.next_number(now)?;
        self.generator
            .readable(number)
            .ok_or(Error::Unavailable(Refusal::CodesExhausted))
    }

    /// A range grows old, as the snapshot of a virtual machine brings its memory back too.
    fn next_number(&mut self, now: Timestamp) -> Result<u64> {
        let age = now.duration_since(self.numbers_drawn_at).unsigned_abs();
        if self.numbers.is_empty() || age > limits::CODE_RANGE_LIFETIME {
            let start = fresh_random()? % u128::from(SHORT_CODES);
            self.numbers = start as u64..SHORT_CODES;
            self.numbers_drawn_at = now;
        }
        self.numbers
            .next()
            .ok_or(Error::Unavailable(Refusal::CodesExhausted))
    }

    /// A node number is leased for a stretch of time, and stretches never overlap.
    async fn next_snowflake(
        &mut self,
        transaction: &mut Transaction,
        now: Timestamp,
    ) -> Result<u64> {
        let tick = |time: Timestamp| (time.as_millisecond().max(0) as u64) << SEQUENCE_BITS;
        self.ticks.start = self.ticks.start.max(tick(now));
        if self.ticks.is_empty() {
            let stretch = transaction
                .lease_node_number(self.node_number, now, limits::SNOWFLAKE_LEASE)
                .await?;
            self.ticks = tick(stretch.start)..tick(stretch.end);
        }
        let tick = self
            .ticks
            .next()
            .ok_or(Error::Unavailable(Refusal::CodesExhausted))?;
        let milliseconds = tick >> SEQUENCE_BITS;
        let sequence = tick % (1 << SEQUENCE_BITS);
        Ok((milliseconds << NODE_BITS | self.node_number) << SEQUENCE_BITS | sequence)
    }
}

/// It is drawn from the system, as the state of a generator in this process may be a snapshot's.
pub(super) fn fresh_random() -> Result<u128> {
    let mut bytes = [0; 16];
    SysRng.try_fill_bytes(&mut bytes).map_err(Error::internal)?;
    Ok(u128::from_le_bytes(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_run_on_until_a_code_is_taken_or_the_range_is_old() {
        let mut supply = CodeSupply::new(CodeSource::Ranges, CodeGenerator::new(&[7; 32]));
        let now = Timestamp::UNIX_EPOCH;
        let first = supply.next_number(now).unwrap();
        assert_eq!(supply.next_number(now).unwrap(), first + 1);
        supply.leave_range();
        let second = supply.next_number(now).unwrap();
        assert_ne!(second, first + 2);
        assert_ne!(
            supply
                .next_number(now + 2 * limits::CODE_RANGE_LIFETIME)
                .unwrap(),
            second + 1
        );
    }
}
