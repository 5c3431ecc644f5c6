//! Which table of a dump holds the links, and YOURLS's log of clicks beside it.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::net::IpAddr;

use hoplet_domain::{Invalid, Refusal};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::cells::{listed, quoted};
use crate::columns::{Column, Layout, Mapping};
use crate::dump::Table;
use crate::sql::SqlDialect;
use crate::{Result, dates, dump, refuse_file};
pub(crate) struct LinkTable {
    pub name: String,
    pub dialect: SqlDialect,
    pub logged_clicks: u64,
}

pub struct LoggedClick {
    /// It rises from each click to the next.
    pub number: i64,
    pub code: String,
    pub at: Timestamp,
    pub referrer: Vec<u8>,
    pub user_agent: Vec<u8>,
    pub address: Option<IpAddr>,
    pub country: Option<String>,
}

/// How well a table's first row suits a link. The best comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    HasUrl,
    HasUrlColumn,
    Yourls,
}

impl LinkTable {
    pub(crate) fn find(
        text: impl Read,
        dialect: SqlDialect,
        wanted: Option<&str>,
        chosen: &[(Column, String)],
    ) -> Result<Self> {
        let mut fits = BTreeMap::new();
        let mut logs: HashMap<String, u64> = HashMap::new();
        dump::read(text, dialect, &mut |table, _, values| {
            if let Some(links) = links_of_log(table) {
                *logs.entry(links).or_default() += 1;
            } else if !fits.contains_key(&table.name) {
                fits.insert(table.name.clone(), fit_of(table, &values, chosen));
            }
            Ok(())
        })?;

        let best = fits.values().copied().max().unwrap_or(Fit::None);
        let best_names: Vec<_> = fits.keys().filter(|name| fits[*name] == best).collect();
        let name = match (wanted, &best_names[..]) {
            (Some(wanted), _) if !fits.is_empty() => {
                let name = fits
                    .keys()
                    .filter(|name| name.eq_ignore_ascii_case(wanted))
                    .max_by_key(|name| *name == wanted);
                let tables = || listed(fits.keys().map(|name| quoted(name)));
                name.ok_or_else(|| {
                    Invalid::new(
                        "table",
                        Refusal::UnknownTable {
                            given: wanted.into(),
                            tables: tables(),
                        },
                    )
                })?
            }
            _ if best == Fit::None => return Err(refuse_file(Refusal::DumpWithoutLinks)),
            (_, [name]) => name,
            _ => {
                let tables = listed(best_names.iter().map(|name| quoted(name)));
                return Err(Invalid::new("table", Refusal::AmbiguousTable { tables }));
            }
        };
        Ok(Self {
            name: name.clone(),
            dialect,
            logged_clicks: logs.get(name).copied().unwrap_or_default(),
        })
    }

    /// A row without a time that can be read is left out.
    pub(crate) fn read_clicks(
        &self,
        text: impl Read,
        zone: &TimeZone,
        take: &mut dyn FnMut(LoggedClick) -> Result<()>,
    ) -> Result<()> {
        let mut position = 0;
        dump::read(text, self.dialect, &mut |table, _, values| {
            if links_of_log(table).is_none_or(|links| links != self.name) {
                return Ok(());
            }
            let bytes = |column| {
                table
                    .place(column)
                    .and_then(|place| values.get(place))
                    .cloned()
                    .unwrap_or_default()
            };
            let text = |column| String::from_utf8(bytes(column)).unwrap_or_default();
            let unless = |none: &str, bytes: Vec<u8>| {
                if bytes == none.as_bytes() {
                    Vec::new()
                } else {
                    bytes
                }
            };
            let Some(at) = dates::read(&text("click_time"), zone).day_first else {
                return Ok(());
            };
            position += 1;
            take(LoggedClick {
                number: text("click_id").parse().unwrap_or(position),
                code: text("shorturl"),
                at,
                referrer: unless("direct", bytes("referrer")),
                user_agent: unless("-", bytes("user_agent")),
                address: text("ip_address").parse().ok(),
                country: Some(text("country_code")).filter(|code| {
                    code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_uppercase())
                }),
            })
        })
    }
}

/// For YOURLS's log, whatever its prefix, it returns the name of its table of links.
fn links_of_log(table: &Table) -> Option<String> {
    table.place("click_time")?;
    Some(format!("{}url", table.name.strip_suffix("log")?))
}

fn fit_of(table: &Table, values: &[Vec<u8>], chosen: &[(Column, String)]) -> Fit {
    let mapping = Mapping::new(Layout::of(&table.columns), table.columns.clone(), chosen);
    if table.place("keyword").and(table.place("url")).is_some() {
        Fit::Yourls
    } else if mapping.place(Column::Url).is_some() {
        Fit::HasUrlColumn
    } else if values
        .iter()
        .any(|value| value.starts_with(b"http://") || value.starts_with(b"https://"))
    {
        Fit::HasUrl
    } else {
        Fit::None
    }
}
