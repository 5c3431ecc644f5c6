//! Reading more rows than should be in memory at once.

use sea_query::{Order, SelectStatement};

use crate::{Connection, Result, Row};

/// A query that is read a page at a time, each one starting where the last ended.
pub struct Pages {
    query: SelectStatement,
    order: &'static [&'static str],
    size: usize,
    position: Option<Vec<i64>>,
    is_finished: bool,
}

impl Pages {
    /// `order` are integer columns that the query selects and that together tell its rows apart.
    pub fn new(mut query: SelectStatement, order: &'static [&'static str], size: usize) -> Self {
        query
            .order_by_columns(order.iter().map(|column| (*column, Order::Asc)))
            .limit(size as u64);
        Self {
            query,
            order,
            size,
            position: None,
            is_finished: false,
        }
    }

    /// Starts after these values of the ordering columns.
    pub fn after(self, position: Vec<i64>) -> Self {
        Self {
            position: Some(position),
            ..self
        }
    }

    /// It never returns an empty page.
    pub async fn next(&mut self, connection: &mut Connection) -> Result<Option<Vec<Row>>> {
        if self.is_finished {
            return Ok(None);
        }
        let rest = self
            .position
            .as_ref()
            .map(|position| connection.dialect().after(self.order, position, true));
        let rows = connection
            .fetch_all(self.query.clone().and_where_option(rest))
            .await?;
        self.is_finished = rows.len() < self.size;
        let Some(last) = rows.last() else {
            return Ok(None);
        };
        self.position = Some(
            self.order
                .iter()
                .map(|column| last.get(column))
                .collect::<Result<_>>()?,
        );
        Ok(Some(rows))
    }
}
