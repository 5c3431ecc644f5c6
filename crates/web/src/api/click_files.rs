//! Clicks as JSON Lines and as CSV.

use std::io;

use hoplet_service::{ClickResponse, NamedClick};
use serde_json::Value;

/// New columns go at the end, as programs may read them by position.
const CSV_COLUMNS: &str = "id,time,code,bot,visitor,ip,country,region,city,isp,network,device,os,browser,screen,\
    language,referrer,source,variant,duration,bounced,referrerUrl,userAgent,alias";

/// One line of JSON for each click.
pub fn write_json_lines(clicks: Vec<NamedClick>, mut output: impl io::Write) -> io::Result<()> {
    for click in clicks {
        serde_json::to_writer(&mut output, &ClickResponse::from(click))?;
        output.write_all(b"\n")?;
    }
    Ok(())
}

pub(super) fn write_csv(
    clicks: Vec<NamedClick>,
    with_header: bool,
    output: impl io::Write,
) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(output);
    if with_header {
        csv.write_record(CSV_COLUMNS.split(','))?;
    }
    for click in clicks {
        let mut fields = serde_json::to_value(ClickResponse::from(click))?;
        csv.write_record(CSV_COLUMNS.split(',').map(|column| cell(fields[column].take())))?;
    }
    csv.flush()
}

/// An apostrophe makes a spreadsheet take as text what it would otherwise run. Where the list
/// separator is a semicolon, a cell also begins after each of those.
pub fn spreadsheet_text(text: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    // A crawler's "; +https://…" gets one too, which is the price of not guessing the reader's locale.
    text.split_inclusive([';', '\t']).map(defuse).collect()
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => spreadsheet_text(&text),
        other => other.to_string(),
    }
}
