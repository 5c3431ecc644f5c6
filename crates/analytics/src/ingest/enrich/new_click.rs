//! Filling in a click of a batch, as far as the budget for texts allows.

use compact_str::CompactString;
use hoplet_domain::Dimension;

use super::text_budget::TextBudget;
use crate::Hit;
use crate::event::batch::Batch;
use crate::event::column::RowIndex;
use crate::event::header_text::{HeaderText, TextId};

/// What is worked out from one header or address. A dimension that is not listed is unknown.
pub(super) type Values = Vec<(Dimension, CompactString)>;

pub(super) struct NewClick<'a> {
    pub batch: &'a mut Batch,
    pub budget: &'a mut TextBudget,
    pub hit: &'a Hit<'a>,
    pub row: RowIndex,
    /// Some text was past the budget.
    pub lacks_text: bool,
}

pub(super) fn known_values<'a>(
    values: impl IntoIterator<Item = (Dimension, Option<&'a str>)>,
) -> Values {
    values
        .into_iter()
        .filter_map(|(dimension, value)| Some((dimension, value?.into())))
        .collect()
}

impl NewClick<'_> {
    pub(super) fn set_values(&mut self, values: &Values) {
        for (dimension, value) in values {
            self.set_value(*dimension, value);
        }
    }

    /// The value comes from the visitor.
    pub(super) fn set_value(&mut self, dimension: Dimension, value: &str) {
        let column = self.batch.clicks.dimension_mut(dimension);
        if column.set_if_known(self.row, value) {
            return;
        }
        if !dimension.is_free_text() || self.budget.pay_for_value(self.hit, value) {
            column.set(self.row, value.into());
        } else {
            self.lacks_text = true;
        }
    }

    pub(super) fn set_user_agent(&mut self, header: &HeaderText) {
        if !self
            .batch
            .clicks
            .user_agents
            .set_if_known(self.row, &header.id)
            && let Some(id) = self.add_text(header)
        {
            self.batch.clicks.user_agents.set(self.row, id);
        }
    }

    pub(super) fn set_referrer(&mut self, header: &HeaderText) {
        if !self
            .batch
            .clicks
            .referrers
            .set_if_known(self.row, &header.id)
            && let Some(id) = self.add_text(header)
        {
            self.batch.clicks.referrers.set(self.row, id);
        }
    }

    fn add_text(&mut self, header: &HeaderText) -> Option<TextId> {
        if !self.budget.pay_for_header(self.hit, header) {
            self.lacks_text = true;
            return None;
        }
        Some(self.batch.add_text(header))
    }
}
