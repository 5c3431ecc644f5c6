//! Where the codes of new links come from. Whichever way it is, the link table has the last word.

use std::ops::Range;

use hoplet_domain::{Code, CodeGenerator, DomainId, limits, named_enum, random_code};
use hoplet_store::Writer;
use jiff::Timestamp;

use crate::{Error, Node, Result};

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
pub(crate) struct Supply {
    source: CodeSource,
    generator: CodeGenerator,
    numbers: Range<u64>,
    pooled: Vec<Code>,
    node_number: u64,
    /// Milliseconds above a sequence number. It only ever moves forward, whatever the clock does.
    ticks: Range<u64>,
}

impl Supply {
    pub(crate) fn new(source: CodeSource, generator: CodeGenerator) -> Self {
        let node_number = rand::random_range(0..1 << NODE_BITS);
        Self { source, generator, numbers: 0..0, pooled: Vec::new(), node_number, ticks: 0..0 }
    }

    /// What was taken in a commit that was rolled back will be given to someone else.
    pub(super) fn forget(&mut self) {
        (self.numbers, self.ticks) = (0..0, 0..0);
        self.pooled.clear();
    }

    pub(super) async fn short(&mut self, writer: &mut Writer, now: Timestamp) -> Result<Code> {
        let code = match self.source {
            CodeSource::Ranges => {
                self.next_number(writer).await.map(|number| self.generator.short(number))?
            }
            CodeSource::Snowflake => {
                self.next_snowflake(writer, now).await.map(|number| self.generator.long(number))?
            }
            CodeSource::Pool => {
                if self.pooled.is_empty() {
                    self.pooled = writer.claim_from_pool().await?;
                }
                // With no worker to fill the pool, a link is still better than an error.
                self.pooled.pop().or_else(|| Some(random_code(rand::random())))
            }
        };
        code.ok_or(Error::CodesExhausted)
    }

    pub(super) async fn readable(&mut self, writer: &mut Writer) -> Result<Code> {
        let number = self.next_number(writer).await?;
        self.generator.readable(number).ok_or(Error::CodesExhausted)
    }

    async fn next_number(&mut self, writer: &mut Writer) -> Result<u64> {
        if self.numbers.is_empty() {
            self.numbers = writer.lease_numbers(limits::CODES_PER_LEASE).await?;
        }
        self.numbers.next().ok_or(Error::CodesExhausted)
    }

    /// A node number is leased for a stretch of time, and stretches never overlap.
    async fn next_snowflake(&mut self, writer: &mut Writer, now: Timestamp) -> Result<u64> {
        let tick = |time: Timestamp| (time.as_millisecond().max(0) as u64) << SEQUENCE_BITS;
        self.ticks.start = self.ticks.start.max(tick(now));
        if self.ticks.is_empty() {
            let stretch = writer.lease_node_number(self.node_number, now, limits::SNOWFLAKE_LEASE).await?;
            self.ticks = tick(stretch.start)..tick(stretch.end);
        }
        let tick = self.ticks.next().ok_or(Error::CodesExhausted)?;
        let (milliseconds, sequence) = (tick >> SEQUENCE_BITS, tick % (1 << SEQUENCE_BITS));
        Ok((milliseconds << NODE_BITS | self.node_number) << SEQUENCE_BITS | sequence)
    }
}

impl Node {
    /// Tops the pool up, if that is where codes come from.
    pub async fn fill_code_pool(&self) -> Result<()> {
        if self.service.config.codes != CodeSource::Pool {
            return Ok(());
        }
        let missing = limits::POOLED_CODES.saturating_sub(self.service.store.count_pooled_codes().await?);
        for _ in 0..missing / limits::CODES_PER_LEASE {
            let mut codes: Vec<_> =
                (0..limits::CODES_PER_LEASE).map(|_| random_code(rand::random())).collect();
            let mut writer = self.service.store.write().await?;
            let taken =
                writer.holders(&Vec::from_iter(codes.iter().map(|code| code.key(DomainId::DEFAULT)))).await?;
            codes.retain(|code| !taken.contains_key(&code.key(DomainId::DEFAULT)));
            writer.add_to_pool(&codes).await?;
            writer.commit().await?;
        }
        Ok(())
    }
}
