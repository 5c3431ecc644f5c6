//! Finding the links that a file's rows lead to, before any row is imported.

use std::collections::HashSet;
use std::sync::Arc;

use hoplet_domain::{Invalid, NameKey, Refusal, limits};
use hoplet_formats::Source;
use hoplet_store::NameRow;
use tokio::task::spawn_blocking;

use super::chains::{ChainLink, Chains, ShortUrlVisit};
use super::check::Checker;
use super::reading::joined;
use crate::kernel::Result;
use crate::transfer::room::Transfer;
impl Transfer {
    /// Returns the checker with its chains. A row may lead to one further down, so the file is read twice more.
    pub(super) async fn find_chains(
        &self,
        checker: Checker,
        source: Arc<Source>,
    ) -> Result<Checker> {
        let domains = checker.hosts.policy.domains.clone();
        if !domains
            .all()
            .iter()
            .any(|domain| source.may_lead_to(domain.url.host()))
        {
            return Ok(checker);
        }
        let (mut checker, wanted, rows) = joined(spawn_blocking(move || {
            let wanted = wanted_names(&checker, &source)?;
            let rows = rows_with_names(&checker, &source, &wanted)?;
            Ok((checker, wanted, rows))
        }))
        .await?;
        let chains = checker.chains.insert(Chains::default());

        for keys in Vec::from_iter(wanted).chunks(limits::BATCH_LINKS) {
            for NameRow {
                name,
                link,
                workspace,
                ..
            } in self
                .kernel
                .store
                .name_rows_of(keys)
                .await?
                .into_values()
                .flatten()
            {
                let link = link.filter(|_| workspace == checker.workspace);
                chains.add(ChainLink { name, link });
            }
        }
        for row in rows {
            chains.add(row);
        }
        Ok(checker)
    }
}

fn wanted_names(checker: &Checker, source: &Source) -> Result<HashSet<NameKey>, Invalid> {
    let mut wanted = HashSet::new();
    source.read_links(|row| {
        if let Some(checked) = checker.check_alone(row).checked_link
            && let Some(visit) = ShortUrlVisit::of(&checked.link.options.url, &checker.hosts.policy)
        {
            wanted.extend(visit.keys());
        }
        if wanted.len() > limits::IMPORT_CHAIN_TARGETS {
            return Err(Invalid::new(
                "file",
                Refusal::TooManyChains {
                    limit: limits::IMPORT_CHAIN_TARGETS,
                },
            ));
        }
        Ok(())
    })?;
    Ok(wanted)
}

fn rows_with_names(
    checker: &Checker,
    source: &Source,
    wanted: &HashSet<NameKey>,
) -> Result<Vec<ChainLink>, Invalid> {
    let mut rows = Vec::new();
    let mut seen = HashSet::new();
    source.read_links(|row| {
        if let Some(checked) = checker.check_alone(row).checked_link {
            for name in checked
                .names
                .into_iter()
                .filter(|name| wanted.contains(&name.key()))
            {
                if seen.insert((name.domain, name.code.clone())) {
                    rows.push(ChainLink {
                        name,
                        link: Some(Box::new(checked.link.clone())),
                    });
                }
            }
        }
        Ok(())
    })?;
    Ok(rows)
}
