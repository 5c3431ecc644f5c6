//! A file to import, which has been read through once.

use std::collections::BTreeSet;
use std::fs::File;

use hoplet_domain::{ImportNote, Refusal, parse_zone, readable_host};
use jiff::tz::TimeZone;

use crate::columns::Layout;
use crate::dates::DateOrder;
use crate::link::RowReader;
use crate::records::{Kind, Records};
use crate::survey::{HostSet, Survey};
use crate::{LoggedClick, ReadOptions, Result, Row};
pub struct Source {
    pub layout: Layout,
    pub rows: u64,
    pub logged_clicks: u64,
    /// The scheme, host and port of its short URLs, each once.
    pub sites: BTreeSet<String>,
    /// About the whole file.
    pub notes: Vec<ImportNote>,
    records: Records,
    zone: TimeZone,
    order: DateOrder,
    has_case_pairs: bool,
    destination_hosts: HostSet,
}

impl Source {
    pub fn open(file: File, options: &ReadOptions) -> Result<Self> {
        let zone = parse_zone("timezone", options.timezone.as_deref())?;
        let order = options
            .date_order
            .as_deref()
            .map(|order| DateOrder::parse("dateOrder", order))
            .transpose()?;
        let records = Records::open(file, options)?;
        if let Some(doubt) = records.header().and_then(|header| header.doubt.clone()) {
            let is_question = matches!(
                doubt.refusal,
                Refusal::AmbiguousShortUrlColumn { .. } | Refusal::AmbiguousCodeColumn { .. }
            );
            if !(is_question && options.has_seen_columns) {
                return Err(doubt);
            }
        }

        let survey = Survey::of(&records, &zone)?;
        Ok(Self {
            layout: survey.layout()?,
            order: order.map_or_else(|| survey.date_order(), Ok)?,
            rows: survey.rows,
            logged_clicks: match &records.kind {
                Kind::Dump(table) => table.logged_clicks,
                _ => 0,
            },
            notes: [records.notes.clone(), survey.notes()].concat(),
            has_case_pairs: survey.case_pair.is_some(),
            sites: survey.sites,
            destination_hosts: survey.destination_hosts,
            records,
            zone,
        })
    }

    /// Whether a row's destination may be on this host.
    pub fn may_lead_to(&self, host: &str) -> bool {
        // A path has no host, and lies on that of its row.
        ["", host, &readable_host(host)]
            .iter()
            .any(|host| self.destination_hosts.contains(host))
    }

    /// An error from `take` ends the reading.
    pub fn read_links(&self, mut take: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let reader = RowReader {
            zone: &self.zone,
            order: self.order,
            has_case_pairs: self.has_case_pairs,
        };
        self.records.read(&mut |record| take(reader.row(&record)))?;
        Ok(())
    }

    pub fn read_clicks(&self, mut take: impl FnMut(LoggedClick) -> Result<()>) -> Result<()> {
        let Kind::Dump(table) = &self.records.kind else {
            return Ok(());
        };
        table.read_clicks(self.records.text()?, &self.zone, &mut take)
    }
}
