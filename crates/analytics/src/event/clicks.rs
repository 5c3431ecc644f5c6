//! Many clicks, held as columns. Batches and segments both consist of these.

use std::collections::BTreeMap;
use std::net::IpAddr;

use compact_str::CompactString;
use hoplet_domain::Dimension;

use super::click::{BotReason, Click, ClickKey, VisitorHashes, quarter_of};
use super::column::{Column, RowIndex};
use super::header_text::TextId;
use super::hit::Owner;
use super::measurement::Measurement;

/// It stands in both columns of hashes for a click that has none.
const NO_HASH: u64 = 0;

#[derive(Default)]
pub(crate) struct Clicks {
    pub owners: Vec<Owner>,
    /// Milliseconds since 1970.
    pub times: Vec<i64>,
    pub nonces: Vec<u32>,
    pub visitor_hashes: Vec<u64>,
    pub address_hashes: Vec<u64>,
    pub bots: Column<BotReason>,
    pub addresses: Column<IpAddr>,
    pub user_agents: Column<TextId>,
    pub referrers: Column<TextId>,
    pub measurements: Column<Measurement>,
    dimensions: [Column<CompactString>; Dimension::COUNT],
    /// A later release has added these. They are carried along, so that a rolling upgrade loses nothing.
    later_dimensions: BTreeMap<CompactString, Column<CompactString>>,
}

impl Clicks {
    pub(crate) fn len(&self) -> usize {
        self.times.len()
    }

    pub(crate) fn rows(&self) -> std::ops::Range<RowIndex> {
        0..self.len() as RowIndex
    }

    pub(crate) fn owner(&self, row: RowIndex) -> Owner {
        self.owners[row as usize]
    }

    pub(crate) fn at(&self, row: RowIndex) -> i64 {
        self.times[row as usize]
    }

    pub(crate) fn quarter(&self, row: RowIndex) -> i64 {
        quarter_of(self.at(row))
    }

    pub(crate) fn key(&self, row: RowIndex) -> ClickKey {
        ClickKey {
            at: self.at(row),
            link: self.owner(row).link,
            nonce: self.nonces[row as usize],
        }
    }

    pub(crate) fn is_bot(&self, row: RowIndex) -> bool {
        self.bots.get(row).is_some()
    }

    pub(crate) fn hashes(&self, row: RowIndex) -> Option<VisitorHashes> {
        let visitor = self.visitor_hashes[row as usize];
        let address = self.address_hashes[row as usize];
        (visitor != NO_HASH).then_some(VisitorHashes { visitor, address })
    }

    /// What the browser measured wins over what its address suggests.
    pub(crate) fn value(&self, row: RowIndex, dimension: Dimension) -> Option<&str> {
        let measured = self
            .measurements
            .get(row)
            .and_then(|measurement| measurement.value(dimension));
        measured.or_else(|| {
            self.dimension(dimension)
                .get(row)
                .map(CompactString::as_str)
        })
    }

    /// The column lacks what the browser measured.
    pub(crate) fn dimension(&self, dimension: Dimension) -> &Column<CompactString> {
        &self.dimensions[dimension as usize]
    }

    pub(crate) fn dimension_mut(&mut self, dimension: Dimension) -> &mut Column<CompactString> {
        &mut self.dimensions[dimension as usize]
    }

    /// Returns the dimensions that any click has, also those of a later release.
    pub(crate) fn named_dimensions(&self) -> impl Iterator<Item = (&str, &Column<CompactString>)> {
        let known = Dimension::ALL
            .map(Dimension::name)
            .into_iter()
            .zip(&self.dimensions);
        let later = self
            .later_dimensions
            .iter()
            .map(|(name, column)| (name.as_str(), column));
        known
            .chain(later)
            .filter(|(_, column)| !column.values().is_empty())
    }

    pub(crate) fn dimension_named(&mut self, name: &str) -> &mut Column<CompactString> {
        match Dimension::parse(name) {
            Some(dimension) => self.dimension_mut(dimension),
            None => self.later_dimensions.entry(name.into()).or_default(),
        }
    }

    /// The ids may repeat.
    pub(crate) fn text_ids(&self) -> impl Iterator<Item = TextId> {
        self.user_agents
            .values()
            .iter()
            .chain(self.referrers.values())
            .copied()
    }

    pub(crate) fn push(&mut self, click: Click) -> RowIndex {
        let row = self.len() as RowIndex;
        self.owners.push(click.owner);
        self.times.push(click.at);
        self.nonces.push(click.nonce);
        self.visitor_hashes
            .push(click.hashes.map_or(NO_HASH, |hashes| hashes.visitor));
        self.address_hashes
            .push(click.hashes.map_or(NO_HASH, |hashes| hashes.address));
        if let Some(reason) = click.bot {
            self.bots.set(row, reason);
        }
        if let Some(address) = click.address {
            self.addresses.set(row, address);
        }
        row
    }

    pub(crate) fn set_value(&mut self, row: RowIndex, dimension: Dimension, value: &str) {
        let column = self.dimension_mut(dimension);
        if !column.set_if_known(row, value) {
            column.set(row, value.into());
        }
    }

    pub(crate) fn measure(&mut self, row: RowIndex, measurement: &Measurement) {
        let mut merged = self.measurements.get(row).cloned().unwrap_or_default();
        merged.merge(measurement);
        self.measurements.set(row, merged);
    }

    /// Copies these rows, in the order given.
    pub(crate) fn take(&self, rows: &[RowIndex]) -> Self {
        let later_dimensions = self
            .later_dimensions
            .iter()
            .map(|(name, column)| (name.clone(), column.take(rows)));
        Self {
            owners: take(&self.owners, rows),
            times: take(&self.times, rows),
            nonces: take(&self.nonces, rows),
            visitor_hashes: take(&self.visitor_hashes, rows),
            address_hashes: take(&self.address_hashes, rows),
            bots: self.bots.take(rows),
            addresses: self.addresses.take(rows),
            user_agents: self.user_agents.take(rows),
            referrers: self.referrers.take(rows),
            measurements: self.measurements.take(rows),
            dimensions: self.dimensions.each_ref().map(|column| column.take(rows)),
            later_dimensions: later_dimensions.collect(),
        }
    }

    /// Growing would copy the columns, and take up to twice the memory.
    pub(crate) fn reserve(&mut self, rows: usize) {
        self.owners.reserve_exact(rows);
        self.times.reserve_exact(rows);
        self.nonces.reserve_exact(rows);
        self.visitor_hashes.reserve_exact(rows);
        self.address_hashes.reserve_exact(rows);
    }

    pub(crate) fn append(&mut self, other: Self) {
        let rows = self.len();
        self.owners.extend(other.owners);
        self.times.extend(other.times);
        self.nonces.extend(other.nonces);
        self.visitor_hashes.extend(other.visitor_hashes);
        self.address_hashes.extend(other.address_hashes);
        self.bots.append(rows, other.bots);
        self.addresses.append(rows, other.addresses);
        self.user_agents.append(rows, other.user_agents);
        self.referrers.append(rows, other.referrers);
        self.measurements.append(rows, other.measurements);
        for (ours, theirs) in self.dimensions.iter_mut().zip(other.dimensions) {
            ours.append(rows, theirs);
        }
        for (name, theirs) in other.later_dimensions {
            self.later_dimensions
                .entry(name)
                .or_default()
                .append(rows, theirs);
        }
    }
}

fn take<Value: Copy>(values: &[Value], rows: &[RowIndex]) -> Vec<Value> {
    rows.iter().map(|row| values[*row as usize]).collect()
}
