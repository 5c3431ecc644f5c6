//! How the clicks of a report divide among the values of one dimension.

/// The values, `unknown` and `other` add up to the total.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breakdown<Value> {
    /// The most clicks first.
    pub values: Vec<(Value, u64)>,
    pub unknown: u64,
    pub other: u64,
    pub is_approximate: bool,
}

impl<Value> Breakdown<Value> {
    /// The values with the unknown one, as `None`, in its place among them.
    pub fn rows(&self) -> impl Iterator<Item = (Option<&Value>, u64)> {
        let mut rows: Vec<_> = self
            .values
            .iter()
            .map(|(value, clicks)| (Some(value), *clicks))
            .collect();
        if self.unknown > 0 {
            rows.insert(
                rows.partition_point(|(_, clicks)| *clicks >= self.unknown),
                (None, self.unknown),
            );
        }
        rows.into_iter()
    }
}
