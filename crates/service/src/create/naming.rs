//! Giving each new link its code.

use std::collections::HashMap;
use std::ops::Range;

use hoplet_domain::{
    CodeGenerator, Link, LinkId, Name, NameKey, Naming, NewLink, is_reserved, limits, secret_code,
};
use hoplet_store::Writer;
use jiff::{SignedDuration, Timestamp};

use super::quota::Quotas;
use crate::{Actor, Created, Error, Result};

/// What lasts from one commit to the next.
pub(super) struct Namer {
    generator: CodeGenerator,
    leased: Range<u64>,
    last_created_at: Timestamp,
}

/// A checked request with the name that it will try first.
pub(super) type Proposal = Result<(NewLink, Name)>;

/// The names and links of one commit.
#[derive(Default)]
pub(super) struct Claims {
    taken: HashMap<NameKey, Vec<Name>>,
    by_digest: HashMap<[u8; 32], usize>,
    pub links: Vec<Link>,
    pub quotas: Quotas,
}

impl Namer {
    pub(super) fn new(generator: CodeGenerator) -> Self {
        Self { generator, leased: 0..0, last_created_at: Timestamp::MIN }
    }

    /// A lease that was rolled back with its commit will be given to someone else.
    pub(super) fn forget_lease(&mut self) {
        self.leased = 0..0;
    }

    pub(super) async fn propose(&mut self, writer: &mut Writer, link: &NewLink) -> Result<Name> {
        loop {
            let code = match &link.naming {
                Naming::Alias(code) => Some(code.clone()),
                Naming::Secret => Some(secret_code(rand::random())),
                Naming::Short => self.next_number(writer).await.map(|number| self.generator.short(number))?,
                Naming::Readable => {
                    self.next_number(writer).await.map(|number| self.generator.readable(number))?
                }
            };
            let code = code.ok_or(Error::CodesExhausted)?;
            if !is_reserved(code.as_str(), link.domain) {
                return Ok(Name::new(link.domain, code, link.naming.style()));
            }
        }
    }

    /// The outer error fails the whole commit, the inner one this link alone.
    pub(super) async fn place(
        &mut self,
        writer: &mut Writer,
        claims: &mut Claims,
        actor: &Actor,
        proposal: Proposal,
        now: Timestamp,
    ) -> Result<Result<Created>> {
        let (link, mut name) = match proposal {
            Ok(proposed) => proposed,
            Err(refusal) => return Ok(Err(refusal)),
        };
        if let Some(digest) = link.wanted_digest() {
            let in_this_commit = || claims.by_digest.get(&digest).map(|index| claims.links[*index].clone());
            if let Some(link) = writer.reusable_link(&digest).await?.or_else(in_this_commit) {
                return Ok(Ok(Created { link, reused: true }));
            }
        }
        while claims.clashes(&name) {
            if let Naming::Alias(code) = link.naming {
                return Ok(Err(Error::AliasTaken(code)));
            }
            name = self.propose(writer, &link).await?;
            claims.look_up(writer, &[name.key()]).await?;
        }
        if let Err(refusal) = claims.quotas.charge(actor, now) {
            return Ok(Err(refusal));
        }
        // Distinct times keep the links of a batch in their order.
        self.last_created_at = now.max(self.last_created_at + SignedDuration::from_micros(1));
        let link = Link {
            id: LinkId(rand::random_range(1..i64::MAX)),
            workspace: link.workspace,
            name,
            style: link.naming.style(),
            options: link.options,
            created_by: actor.user,
            created_at: self.last_created_at,
            updated_at: self.last_created_at,
            deleted_at: None,
            clicks: 0,
            bots: 0,
            uses: 0,
        };
        claims.add(link.clone());
        Ok(Ok(Created { link, reused: false }))
    }

    async fn next_number(&mut self, writer: &mut Writer) -> Result<u64> {
        loop {
            match self.leased.next() {
                Some(number) => return Ok(number),
                None => self.leased = writer.lease_numbers(limits::CODES_PER_LEASE).await?,
            }
        }
    }
}

impl Claims {
    pub(super) async fn look_up(&mut self, writer: &mut Writer, keys: &[NameKey]) -> Result<()> {
        for (key, holders) in writer.holders(keys).await? {
            self.taken.entry(key).or_default().extend(holders.iter().map(|holder| holder.name().clone()));
        }
        Ok(())
    }

    /// Two spellings can both exist only if each matches exactly. Otherwise the new one would catch
    /// visitors who were reaching the old one, or who mistyped it.
    fn clashes(&self, name: &Name) -> bool {
        let clashes = |taken: &Name| taken.code == name.code || taken.any_case || name.any_case;
        self.taken.get(&name.key()).is_some_and(|taken| taken.iter().any(clashes))
    }

    fn add(&mut self, link: Link) {
        self.taken.entry(link.name.key()).or_default().push(link.name.clone());
        if let Some(digest) = link.reuse_digest() {
            self.by_digest.entry(digest).or_insert(self.links.len());
        }
        self.links.push(link);
    }
}
