//! Reading a file through once first, so that a fault of the whole shows before any link is made.

use std::collections::BTreeSet;

use hoplet_domain::{Invalid, limits};

use crate::columns::Layout;
use crate::dates::{self, DateOrder};
use crate::link::{TIMES, sites_in};
use crate::{Result, Source, unreadable};

impl Source {
    pub(crate) fn survey(&mut self, order: Option<DateOrder>) -> Result<()> {
        let (mut sites, mut rows) = (BTreeSet::new(), 0);
        let (mut mapping, mut needs_day_first, mut needs_month_first, mut doubtful) =
            (None, None, None, None);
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
                example.get_or_insert_with(|| format!("{text:?} on line {}", record.line));
            }
            sites.extend(sites_in(&record));
            if sites.len() > limits::HOSTS_PER_IMPORT {
                let reason = "are these the right columns? --map names others";
                return Err(Invalid::new(
                    "map",
                    format!("the short URLs are on more than {} hosts; {reason}", limits::HOSTS_PER_IMPORT),
                ));
            }
            Ok(())
        })?;
        let advice = "say --date-order dmy or --date-order mdy";
        self.order = match (order, needs_day_first, needs_month_first, doubtful) {
            (Some(order), ..) => order,
            (_, Some(one), Some(other), _) => {
                return Err(Invalid::new(
                    "dateOrder",
                    format!("{one} has the day first, and {other} the month; {advice}"),
                ));
            }
            (_, None, None, Some(date)) => {
                return Err(Invalid::new(
                    "dateOrder",
                    format!("{date} may have the day or the month first; {advice}"),
                ));
            }
            (_, _, Some(_), _) => DateOrder::MonthFirst,
            _ => DateOrder::DayFirst,
        };
        let mapping = mapping.ok_or_else(|| unreadable("holds no links"))?;
        mapping.require(&unmet)?;
        let unread = Vec::from_iter(
            (0..mapping.headings.len())
                .filter(|place| !mapping.is_read(*place) && !mapping.headings[*place].is_empty()),
        );
        // These two layouts are read by more than their columns.
        let is_worth_telling = !matches!(mapping.layout, Layout::Hoplet | Layout::Sink) && !unread.is_empty();
        self.notes.extend(is_worth_telling.then(|| {
            format!("These columns are not read, unless --map names them: {}.", mapping.listed(unread))
        }));
        self.notes.extend(warning);
        (self.layout, self.rows, self.sites) = (mapping.layout, rows, sites);
        Ok(())
    }
}
