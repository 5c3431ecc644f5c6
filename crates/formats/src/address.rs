//! The short addresses that a row names.

use hoplet_domain::{Invalid, Refusal, limits, with_scheme};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::Result;
use crate::cells::{self, is_no, is_url};
use crate::columns::{Column, Layout};
use crate::record::Record;

pub struct Address {
    /// Scheme, host and port, if the file tells.
    pub site: Option<String>,
    /// The path is decoded, and lacks its outer slashes.
    pub path: String,
    pub any_case: bool,
}

pub(crate) fn addresses(record: &Record<'_>) -> Result<Vec<Address>> {
    let layout = record.mapping.layout;
    let domain = record.get(Column::Domain).filter(|domain| !is_no(domain));
    let code = record.get(Column::Code).map(|code| code.trim_matches('/'));
    let read = |text| address(text, domain, layout.ignores_case());
    let own = match (record.get(Column::ShortUrl), code) {
        (Some(short_url), _) => Some(read(short_url)?),
        (None, Some(code)) if code.contains("://") => Some(read(code)?),
        (None, Some(code)) => Some(Address {
            site: domain.map(site).transpose()?,
            path: decoded(code),
            any_case: layout.ignores_case(),
        }),
        (None, None) => None,
    };
    let own = own.map(|own| match code {
        // Short.io may have put the URL in lower case.
        Some(code) if code.eq_ignore_ascii_case(&own.path) => Address {
            path: code.into(),
            ..own
        },
        _ => own,
    });
    let home = own.as_ref().and_then(|own| own.site.clone());
    let further = cells::list(
        record.get(Column::Aliases).unwrap_or_default(),
        &[',', ' ', '|'],
    );
    Invalid::check_count("aliases", further.len(), limits::ALIASES_PER_LINK)?;
    let further = further
        .iter()
        .map(|text| address(text, home.as_deref().or(domain), layout == Layout::Hoplet));
    own.map(Ok).into_iter().chain(further).collect()
}

/// A short URL with or without its scheme, or else a code on `domain`.
pub(crate) fn address(text: &str, domain: Option<&str>, any_case: bool) -> Result<Address> {
    let is_whole =
        text.contains("://") || (is_url(text) && (text.contains('/') || Some(text) == domain));
    if !is_whole {
        return Ok(Address {
            site: domain.map(site).transpose()?,
            path: decoded(text),
            any_case,
        });
    }
    let url = parse(text)?;
    if url.query().is_some() {
        return Err(Invalid::new("shortUrl", Refusal::ShortUrlWithQuery));
    }
    Ok(Address {
        site: Some(url.origin().ascii_serialization()),
        path: decoded(url.path()),
        any_case,
    })
}

fn site(domain: &str) -> Result<String> {
    parse(domain).map(|url| url.origin().ascii_serialization())
}

fn parse(text: &str) -> Result<Url> {
    Invalid::check_text(
        "shortUrl",
        text,
        limits::DESTINATION_BYTES,
        &['\n', '\r', '\t'],
    )?;
    let url = Url::parse(&with_scheme(text))
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| Invalid::new("shortUrl", Refusal::NotAWebAddress { given: text.into() }))
}

fn decoded(path: &str) -> String {
    percent_decode_str(path.trim_matches('/'))
        .decode_utf8_lossy()
        .into()
}
