//! What a statistics page is about, as CSV.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use hoplet_domain::limits;
use hoplet_service::{Error, ExportFormat, Result, StatsReport, spreadsheet_text};
use hoplet_web::download_clicks;

use super::question::StatsRequest;
use crate::context::Context;

/// It sends the same file as the API.
pub(crate) async fn clicks(cx: &Context) -> Result<Response> {
    let page_context = cx.page_context();
    let question = StatsRequest::new(&page_context, cx.here(), cx.app().now());
    let clicks = cx
        .app()
        .statistics
        .read_clicks(cx.actor(), &question.selection(), &question.range, None)
        .await?;
    download_clicks(
        cx.state.clone(),
        cx.reader.clone(),
        clicks,
        ExportFormat::Csv,
    )
    .await
}

/// Unlike the clicks, these outlast the retention.
pub(crate) async fn figures(cx: &Context) -> Result<Response> {
    let app = cx.app();
    let page_context = cx.page_context();
    let question = StatsRequest::new(&page_context, cx.here(), app.now());
    let overview = app
        .statistics
        .overview(
            cx.actor(),
            &question.selection(),
            &question.range,
            limits::BREAKDOWN_VALUES,
        )
        .await?;
    let file = write_figures(cx, &overview.report)
        .ok_or_else(|| Error::internal("the figures cannot be written"))?;
    Ok((
        [
            (CONTENT_TYPE, "text/csv; charset=utf-8"),
            (CONTENT_DISPOSITION, "attachment; filename=figures.csv"),
        ],
        file,
    )
        .into_response())
}

fn write_figures(
    cx: &Context,
    StatsReport {
        stats, top_links, ..
    }: &StatsReport,
) -> Option<Vec<u8>> {
    let mut rows = vec![
        ("total", String::new(), stats.clicks, Some(stats.visitors)),
        ("bots", String::new(), stats.bots, None),
    ];
    for bucket in &stats.series {
        let start = bucket
            .start
            .timestamp()
            .display_with_offset(bucket.start.offset());
        rows.push((
            "time",
            start.to_string(),
            bucket.clicks,
            Some(bucket.visitors),
        ));
    }
    let policy = cx.app().policy();
    rows.extend(top_links.iter().flatten().map(|top| {
        (
            "link",
            policy.domains.short_url(&top.name),
            top.clicks,
            None,
        )
    }));
    for (dimension, breakdown) in &stats.breakdowns {
        let values = breakdown
            .rows()
            .map(|(value, clicks)| (value.cloned().unwrap_or_default(), clicks));
        let others = (breakdown.other > 0).then(|| ("(others)".into(), breakdown.other));
        rows.extend(
            values
                .chain(others)
                .map(|(value, clicks)| (dimension.name(), value, clicks, None)),
        );
    }
    // Without the byte-order mark, Excel takes UTF-8 for a local encoding.
    let mut csv = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
    csv.write_record(["by", "value", "clicks", "visitors"])
        .ok()?;
    for (by, value, clicks, visitors) in rows {
        csv.serialize((by, spreadsheet_text(&value), clicks, visitors))
            .ok()?;
    }
    csv.into_inner().ok()
}
