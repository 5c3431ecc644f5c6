//! The latest clicks. The script asks for the page again with `cursor`, and adds what is new.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{Dimension, DomainId, limits, readable_host};
use hoplet_locale::DateStyle;
use hoplet_service::{NamedClick, Result};
use jiff::Timestamp;

use super::question::StatsRequest;
use crate::context::Context;

#[derive(Template)]
#[template(path = "statistics/live.html")]
struct Live<'a> {
    cx: &'a Context,
    question: StatsRequest<'a>,
    clicks: Vec<NamedClick>,
    next_cursor: String,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let page_context = cx.page_context();
    let question = StatsRequest::new(
        &page_context,
        cx.here().without(&["cursor"]),
        cx.app().now(),
    );
    let selection = question.selection();
    let cursor = cx.query.filled("cursor");
    let (clicks, next_cursor) = cx
        .app()
        .statistics
        .latest_clicks(cx.actor(), &selection, cursor.as_deref())
        .await?;
    cx.show(&Live {
        cx,
        question,
        clicks,
        next_cursor,
    })
}

impl Live<'_> {
    fn when(&self, named: &NamedClick) -> String {
        let time = Timestamp::from_millisecond(named.click.key.at).unwrap_or_default();
        self.cx
            .locale
            .civil(self.cx.locale.zone.to_datetime(time), DateStyle::Second)
    }

    /// Writes the address that was visited, which may be an alias.
    fn address(&self, named: &NamedClick) -> String {
        let domains = &self.cx.app().policy().domains;
        let alias = named
            .click
            .value(Dimension::Alias)
            .and_then(|label| domains.split_label(DomainId::DEFAULT, label).ok());
        let own = named
            .name
            .as_ref()
            .map(|name| (name.domain, name.code.to_string()));
        let address =
            |(domain, code)| format!("{}/{code}", readable_host(domains.get(domain).url.host()));
        alias.or(own).map(address).unwrap_or_default()
    }

    fn values(&self, named: &NamedClick, dimensions: &[Dimension]) -> String {
        let label = |dimension: &Dimension| {
            Some(
                self.question
                    .label(*dimension, named.click.value(*dimension)?),
            )
        };
        Vec::from_iter(dimensions.iter().filter_map(label)).join(" · ")
    }
}
