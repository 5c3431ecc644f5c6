//! Reading a file through once first, so that a fault of the whole shows before any link is made.

use std::collections::BTreeSet;

use hoplet_domain::{Invalid, Refusal, limits};

use crate::columns::Layout;
use crate::dates::{self, DateOrder};
use crate::link::{TIMES, sites_in};
use crate::{Result, Source, refuse_file};

impl Source {
    pub(crate) fn survey(&mut self, order: Option<DateOrder>) -> Result<()> {
        let mut sites = BTreeSet::new();
        let mut rows = 0;
        let mut mapping = None;
        let mut needs_day_first = None;
        let mut needs_month_first = None;
        let mut doubtful = None;
        let mut unmet = self.chosen.clone();
        let warning = self.records(&mut |record| {
            rows += 1;
            unmet.retain(|(column, _)| record.mapping.place(*column).is_none());
            mapping.get_or_insert_with(|| record.mapping.clone());
            for text in TIMES.into_iter().filter_map(|column| record.get(column)) {
                let readings = dates::read(text, &self.zone);
                let example = match (readings.day_first, readings.month_first) {
                    (one, other) if one == other => continue,
                    (_, None) => &mut needs_day_first,
                    (None, _) => &mut needs_month_first,
                    _ => &mut doubtful,
                };
                example.get_or_insert_with(|| (text.to_string(), record.line));
            }
            sites.extend(sites_in(&record));
            if sites.len() > limits::HOSTS_PER_IMPORT {
                return Err(Invalid::new(
                    "map",
                    Refusal::TooManyHosts {
                        limit: limits::HOSTS_PER_IMPORT,
                    },
                ));
            }
            Ok(())
        })?;

        self.order = match (order, needs_day_first, needs_month_first, doubtful) {
            (Some(order), ..) => order,
            (_, Some((day_first, day_first_line)), Some((month_first, month_first_line)), _) => {
                return Err(Invalid::new(
                    "dateOrder",
                    Refusal::MixedDateOrders {
                        day_first,
                        day_first_line,
                        month_first,
                        month_first_line,
                    },
                ));
            }
            (_, None, None, Some((given, line))) => {
                return Err(Invalid::new(
                    "dateOrder",
                    Refusal::AmbiguousDateOrder { given, line },
                ));
            }
            (_, _, Some(_), _) => DateOrder::MonthFirst,
            _ => DateOrder::DayFirst,
        };
        let mapping = mapping.ok_or_else(|| refuse_file(Refusal::FileWithoutLinks))?;
        mapping.require(&unmet)?;
        let unread = Vec::from_iter(
            (0..mapping.headings.len())
                .filter(|place| !mapping.is_read(*place) && !mapping.headings[*place].is_empty()),
        );
        // These two layouts are read by more than their columns.
        let is_worth_telling =
            !matches!(mapping.layout, Layout::Hoplet | Layout::Sink) && !unread.is_empty();
        if is_worth_telling {
            self.notes.push(format!(
                "These columns are not read, unless --map names them: {}.",
                mapping.listed(unread)
            ));
        }
        self.notes.extend(warning);
        self.layout = mapping.layout;
        self.rows = rows;
        self.sites = sites;
        Ok(())
    }
}
