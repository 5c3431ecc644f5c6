//! One click as the API shows it, in JSON and in CSV.

use std::io;

use hoplet_service::{Dimension, NamedClick};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

/// New columns go at the end, as programs may read them by position.
const CSV_COLUMNS: &str = "id,time,code,bot,visitor,ip,country,region,city,isp,network,device,os,browser,screen,\
    language,referrer,source,variant,duration,bounced,referrerUrl,userAgent";

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Click)]
pub(super) struct ClickResponse {
    pub(super) id: String,
    #[schema(value_type = String, format = DateTime)]
    time: Timestamp,
    code: Option<String>,
    /// Null for a person. Else `crawler`, `preview`, `library`, `no_user_agent`, `head` or `prefetch`.
    bot: Option<&'static str>,
    /// The same for one address and user agent within a workspace.
    visitor: Option<String>,
    /// Null unless the operator has addresses stored.
    ip: Option<String>,
    country: Option<String>,
    region: Option<String>,
    city: Option<String>,
    isp: Option<String>,
    network: Option<String>,
    device: Option<String>,
    os: Option<String>,
    browser: Option<String>,
    screen: Option<String>,
    language: Option<String>,
    /// The referrer's host.
    referrer: Option<String>,
    source: Option<String>,
    variant: Option<String>,
    /// In seconds.
    duration: Option<f64>,
    bounced: Option<bool>,
    referrer_url: Option<String>,
    user_agent: Option<String>,
}

impl From<NamedClick> for ClickResponse {
    fn from(named: NamedClick) -> Self {
        let (id, click) = (named.id(), named.click);
        let value = |dimension| click.value(dimension).map(String::from);
        Self {
            id,
            time: Timestamp::from_millisecond(click.key.at).unwrap_or_default(),
            code: named.code.map(|code| code.to_string()),
            bot: click.bot.map(|reason| reason.as_str()),
            visitor: click.visitor.map(|hash| format!("v{hash:016x}")),
            ip: click.address.map(|address| address.to_string()),
            country: value(Dimension::Country),
            region: value(Dimension::Region),
            city: value(Dimension::City),
            isp: value(Dimension::Isp),
            network: value(Dimension::Network),
            device: value(Dimension::Device),
            os: value(Dimension::Os),
            browser: value(Dimension::Browser),
            screen: value(Dimension::Screen),
            language: value(Dimension::Language),
            referrer: value(Dimension::Referrer),
            source: value(Dimension::Source),
            variant: value(Dimension::Variant),
            duration: click.milliseconds.map(|milliseconds| f64::from(milliseconds) / 1_000.0),
            bounced: click.bounced,
            referrer_url: click.referrer,
            user_agent: click.user_agent,
        }
    }
}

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
fn cell(value: Value) -> String {
    let defuse = |part: &str| {
        let is_formula = part
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    match value {
        Value::Null => String::new(),
        // A crawler's "; +https://…" gets one too, which is the price of not guessing the reader's locale.
        Value::String(text) => text.split_inclusive([';', '\t']).map(defuse).collect(),
        other => other.to_string(),
    }
}
