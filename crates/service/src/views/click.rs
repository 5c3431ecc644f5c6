//! One click.

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Dimension, NamedClick};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Click)]
pub struct ClickResponse {
    pub id: String,
    #[schema(value_type = String, format = DateTime)]
    time: Timestamp,
    /// The link's own.
    code: Option<String>,
    /// The further name by which the visitor came, if they did: a code on the default domain, or a short URL.
    alias: Option<String>,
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
            alias: value(Dimension::Alias),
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
            duration: click
                .milliseconds
                .map(|milliseconds| f64::from(milliseconds) / 1_000.0),
            bounced: click.bounced,
            referrer_url: click.referrer,
            user_agent: click.user_agent,
        }
    }
}
