//! All that can be told of a row without the database.

use hoplet_api_types::{Fate, RowReport};
use hoplet_domain::{
    Code, CodeStyle, Destination, Inspection, Invalid, Link, LinkContext, LinkId, LinkOptions,
    Name, NewPassword, Patch, Refusal, Schemes, UserId, WorkspaceId, limits, parse_alias,
    parse_published_code, stored_precision,
};
use hoplet_formats::{Address, Incoming, Row, Unfit};
use jiff::{SignedDuration, Timestamp};

use super::hosts::Hosts;
use crate::accounts::has_usual_costs;
use crate::kernel::{Actor, Kernel, Permission, Result};

pub(super) struct Checker {
    pub hosts: Hosts,
    pub now: Timestamp,
    workspace: WorkspaceId,
    user: UserId,
    is_administrator: bool,
    schemes: Schemes,
}

pub(super) struct Checked {
    /// Its fate so far.
    pub report: RowReport,
    /// `None` once that fate is final.
    pub arrival: Option<Box<Arrival>>,
}

pub(super) struct Arrival {
    /// Without its id and its names.
    pub link: Link,
    /// Those that it should have. With none, it needs a code.
    pub names: Vec<Name>,
    pub has_totals: bool,
    pub has_lost_a_name: bool,
}

impl Checker {
    pub(super) fn new(
        kernel: &Kernel,
        actor: &Actor,
        workspace: WorkspaceId,
        hosts: Hosts,
    ) -> Self {
        let (is_administrator, schemes) = (
            actor.may(Permission::Administer).is_ok(),
            kernel.config.schemes.clone(),
        );
        Self {
            hosts,
            now: kernel.now(),
            workspace,
            user: actor.user,
            is_administrator,
            schemes,
        }
    }

    pub(super) fn check(&self, Row { line, label, link }: Row) -> Checked {
        let report = RowReport {
            line,
            source: label,
            fate: Fate::Imported,
            short_url: None,
            reason: None,
        };
        let mut checked = Checked {
            report,
            arrival: None,
        };
        match link.and_then(|link| {
            self.arrival(link, &mut checked)
                .map_err(|invalid| Unfit::Refused(invalid.to_string()))
        }) {
            Ok(arrival) => checked.arrival = Some(Box::new(arrival)),
            Err(Unfit::Skipped(reason)) => checked.end(Fate::Skipped, reason),
            Err(Unfit::Refused(reason)) => checked.end(Fate::Refused, reason),
        }
        checked
    }

    fn arrival(&self, mut incoming: Incoming, checked: &mut Checked) -> Result<Arrival, Invalid> {
        Invalid::check_count(
            "aliases",
            incoming.addresses.len().saturating_sub(1),
            limits::ALIASES_PER_LINK,
        )?;
        let (mut names, mut lost): (Vec<Name>, _) = Default::default();
        for address in &incoming.addresses {
            match self.name(address) {
                Ok(name)
                    if names.iter().all(|earlier| {
                        (earlier.domain, &earlier.code) != (name.domain, &name.code)
                    }) =>
                {
                    names.push(name)
                }
                Ok(_) => {}
                Err(invalid) => {
                    lost = Some(Invalid::new(
                        format!("the address {:?}", address.path),
                        invalid.refusal,
                    ))
                }
            }
        }
        if let Some(refusal) = lost.clone().filter(|_| names.is_empty()) {
            return Err(refusal);
        }
        if matches!(&incoming.patch.password, Patch::Set(NewPassword::Hashed(hash)) if !has_usual_costs(hash))
        {
            incoming.patch.password = Patch::Keep;
            incoming.make_private();
        }
        let (domain, now) = (
            names.first().map_or(self.hosts.usual(), |name| name.domain),
            self.now,
        );
        let domains = &self.hosts.policy.domains;
        domains
            .get(domain)
            .require_open_to(self.workspace, "domain")?;
        let context = LinkContext {
            workspace: self.workspace,
            domain,
            domains,
            schemes: &self.schemes,
            now,
        };
        let mut options = LinkOptions::new(Destination::trusted(String::new()))
            .patched(incoming.patch, context)?;
        (options.expires_at, options.active_from) = (
            incoming.expires_at.map(stored_precision),
            incoming.active_from.map(stored_precision),
        );

        let (clicks, bots) = incoming.totals.unwrap_or_default();
        let link = Link {
            id: LinkId(0),
            workspace: self.workspace,
            name: Name::new(domain, Code::trusted(String::new()), CodeStyle::Short),
            style: if names.is_empty() {
                CodeStyle::Short
            } else {
                incoming.style.unwrap_or(CodeStyle::Custom)
            },
            options,
            created_by: self.user,
            author: self.user,
            // Distinct times keep the rows in their order.
            created_at: stored_precision(
                incoming
                    .created_at
                    .unwrap_or(now + SignedDuration::from_micros(checked.report.line as i64)),
            ),
            updated_at: stored_precision(now),
            deleted_at: incoming
                .deleted_at
                .map(|time| stored_precision(time.min(now)))
                .or(incoming
                    .closed_because
                    .as_ref()
                    .map(|_| stored_precision(now))),
            clicks,
            bots,
            uses: incoming.uses,
            version: 1,
            inspection: Inspection::default(),
        };
        if names.is_empty() && link.reuse_digest().is_none() {
            return Err(Invalid::new("code", Refusal::ClosedLinkWithoutCode));
        }
        if let Some(reason) = incoming.closed_because {
            incoming.notes.push(format!(
                "{reason}, so it arrives as a deleted link; to open it, restore it in the list of deleted links \
                 or with 'hoplet undelete', before HOPLET_KEEP_DELETED has passed"
            ));
        }
        incoming
            .notes
            .iter()
            .map(String::clone)
            .chain(lost.as_ref().map(Invalid::to_string))
            .for_each(|note| checked.note(note));
        Ok(Arrival {
            link,
            names,
            has_totals: incoming.totals.is_some(),
            has_lost_a_name: lost.is_some(),
        })
    }

    pub(super) fn name(&self, address: &Address) -> Result<Name, Invalid> {
        let (domain, text) = self.hosts.locate(address)?;
        domain.require_open_to(self.workspace, "domain")?;
        let code = if self.is_administrator {
            parse_published_code(text, domain.id)
        } else {
            parse_alias(text, domain.id)
        };
        Ok(Name {
            domain: domain.id,
            code: code?,
            any_case: address.any_case,
        })
    }
}

impl Checked {
    pub(super) fn end(&mut self, fate: Fate, reason: impl ToString) {
        self.arrival = None;
        self.report.fate = fate;
        self.report.reason = None;
        self.note(reason.to_string());
    }

    pub(super) fn note(&mut self, note: impl std::fmt::Display) {
        let earlier = self
            .report
            .reason
            .take()
            .map(|earlier| earlier + "; ")
            .unwrap_or_default();
        self.report.reason = Some(
            format!("{earlier}{note}")
                .chars()
                .take(limits::IMPORT_NOTE_CHARS)
                .collect(),
        );
    }

    pub(super) fn bytes(&self) -> usize {
        let reason_bytes = self.report.reason.as_ref().map_or(0, String::len);
        reason_bytes
            + self
                .arrival
                .as_ref()
                .map_or(0, |arrival| arrival.link.options.bytes())
    }
}
