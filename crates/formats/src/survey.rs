//! Reading a file through once first, so that a fault of the whole shows before any link is made.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use hoplet_domain::{ImportNote, Invalid, Refusal, fold, limits};
use jiff::tz::TimeZone;

use crate::address::Address;
use crate::cells::{listed, quoted};
use crate::columns::{Column, Layout, Mapping};
use crate::dates::DateOrder;
use crate::link::{TIMES, addresses_in, is_read_by_layout};
use crate::record::Record;
use crate::records::Records;
use crate::{Result, dates, refuse_file};

#[derive(Default)]
pub(crate) struct Survey {
    pub rows: u64,
    pub sites: BTreeSet<String>,
    pub destination_hosts: HostSet,
    /// A code that the file also has in another letter case.
    pub case_pair: Option<String>,
    /// The first record's columns and cells.
    first: Option<(Mapping, Vec<String>)>,
    has_destinations: bool,
    /// The entries of `--map` that no record has a column for.
    unmet_choices: Vec<(Column, String)>,
    last_headings: Vec<String>,
    unread_headings: Vec<String>,
    /// The hash of each address's spelling, by that of its folded form.
    spellings: HashMap<u64, u64>,
    /// Each of these three is an example of such a date, with its line.
    day_first: Option<(String, u64)>,
    month_first: Option<(String, u64)>,
    either_order: Option<(String, u64)>,
    own_note: Option<ImportNote>,
}

/// It keeps hashes, as each row may have a host of its own.
#[derive(Default)]
pub(crate) struct HostSet(HashSet<u64>);

impl HostSet {
    pub(crate) fn contains(&self, host: &str) -> bool {
        self.0.contains(&hash(host))
    }

    fn add_host_of(&mut self, url: &str) {
        let rest = url
            .split_once("//")
            .filter(|(scheme, _)| !scheme.contains(['/', '.']))
            .map_or(url, |(_, rest)| rest);
        let host = rest.split([':', '/', '?', '#']).next().unwrap_or_default();
        self.0
            .insert(hash(host.trim_end_matches('.').to_lowercase().as_str()));
    }
}

impl Survey {
    pub(crate) fn of(records: &Records, zone: &TimeZone) -> Result<Self> {
        let mut survey = Self {
            unmet_choices: records.chosen.clone(),
            ..Self::default()
        };
        survey.own_note = records.read(&mut |record| {
            survey.rows += 1;
            survey.add_columns(&record);
            survey.add_dates(&record, zone);
            survey.add_addresses(&record)
        })?;
        Ok(survey)
    }

    /// Refuses a file that has no links, or whose columns are not those that were named.
    pub(crate) fn layout(&self) -> Result<Layout> {
        let (mapping, cells) = self
            .first
            .as_ref()
            .ok_or_else(|| refuse_file(Refusal::FileWithoutLinks))?;
        mapping.require(&self.unmet_choices)?;
        if !self.has_destinations {
            mapping.require_destinations(&[cells])?;
        }
        Ok(mapping.layout)
    }

    pub(crate) fn date_order(&self) -> Result<DateOrder> {
        match (
            self.day_first.clone(),
            self.month_first.clone(),
            self.either_order.clone(),
        ) {
            (Some((day_first, day_first_line)), Some((month_first, month_first_line)), _) => {
                Err(Invalid::new(
                    "dateOrder",
                    Refusal::MixedDateOrders {
                        day_first,
                        day_first_line,
                        month_first,
                        month_first_line,
                    },
                ))
            }
            (None, None, Some((given, line))) => Err(Invalid::new(
                "dateOrder",
                Refusal::AmbiguousDateOrder { given, line },
            )),
            (_, Some(_), _) => Ok(DateOrder::MonthFirst),
            _ => Ok(DateOrder::DayFirst),
        }
    }

    pub(crate) fn notes(&self) -> Vec<ImportNote> {
        let mut notes = Vec::new();
        if !self.unread_headings.is_empty() {
            notes.push(ImportNote::UnreadColumns {
                columns: listed(self.unread_headings.iter().cloned()),
            });
        }
        notes.extend(
            self.case_pair
                .clone()
                .map(|code| ImportNote::LetterCaseMatters { code }),
        );
        notes.extend(self.own_note.clone());
        notes
    }

    fn add_columns(&mut self, record: &Record<'_>) {
        let mapping = record.mapping;
        self.first
            .get_or_insert_with(|| (mapping.clone(), record.cells.clone()));
        self.has_destinations |= mapping.place(Column::Url).is_some();
        self.unmet_choices
            .retain(|(column, _)| mapping.place(*column).is_none());

        // A column without a heading counts once it has something in it.
        let is_new = self.last_headings != mapping.headings;
        let is_worth_naming = |place: &usize| match mapping.headings[*place].as_str() {
            "" => record
                .cells
                .get(*place)
                .is_some_and(|cell| !cell.is_empty()),
            heading => is_new && !is_read_by_layout(mapping.layout, heading),
        };
        for place in (0..mapping.headings.len()).filter(is_worth_naming) {
            if self.unread_headings.len() > limits::IMPORT_LISTED_NAMES {
                break;
            }
            let name = mapping.listed([place]);
            if !mapping.is_read(place) && !self.unread_headings.contains(&name) {
                self.unread_headings.push(name);
            }
        }
        if is_new {
            self.last_headings.clone_from(&mapping.headings);
        }
    }

    fn add_dates(&mut self, record: &Record<'_>, zone: &TimeZone) {
        for text in TIMES.into_iter().filter_map(|column| record.get(column)) {
            let readings = dates::read(text, zone);
            let example = match (readings.day_first, readings.month_first) {
                (one, other) if one == other => continue,
                (_, None) => &mut self.day_first,
                (None, _) => &mut self.month_first,
                _ => &mut self.either_order,
            };
            example.get_or_insert_with(|| (text.to_string(), record.line));
        }
    }

    fn add_addresses(&mut self, record: &Record<'_>) -> Result<()> {
        if let Some(url) = record.get(Column::Url) {
            self.destination_hosts.add_host_of(url);
        }
        for Address { site, path, .. } in addresses_in(record) {
            if record.mapping.layout.is_generic() && self.case_pair.is_none() {
                let spelling = hash(&path);
                if *self
                    .spellings
                    .entry(hash((&site, fold(&path))))
                    .or_insert(spelling)
                    != spelling
                {
                    self.case_pair = Some(quoted(&path));
                }
            }
            self.sites.extend(site);
        }
        if self.sites.len() > limits::HOSTS_PER_IMPORT {
            return Err(Invalid::new(
                "map",
                Refusal::TooManyHosts {
                    limit: limits::HOSTS_PER_IMPORT,
                },
            ));
        }
        Ok(())
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
