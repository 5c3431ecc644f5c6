//! Logs go to standard error, which leaves standard output to results.

use std::io::{IsTerminal, stderr};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{fmt, registry};

use crate::settings::{LogFormat, Settings};

pub(crate) fn start(settings: &Settings) {
    // Libraries are kept to errors, as their debug output may show queries and headers.
    let libraries = settings.log_level.min(LevelFilter::ERROR);
    let logs = registry().with(
        Targets::new()
            .with_default(libraries)
            .with_target("hoplet", settings.log_level),
    );
    // Reporting a failed write would panic when standard error is on a full disk.
    let lines = fmt::layer()
        .with_writer(stderr)
        .with_target(false)
        .log_internal_errors(false);
    match settings.log_format {
        LogFormat::Text => logs.with(lines.with_ansi(stderr().is_terminal())).init(),
        LogFormat::Json => logs.with(lines.json().flatten_event(true)).init(),
    }
}
