//! Whom a rule is for.

use std::collections::BTreeMap;
use std::net::IpAddr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Invalid, Network, Refusal, canonical_host, fold, limits};

pub const DEVICES: [&str; 5] = ["desktop", "mobile", "tablet", "tv", "console"];

/// Each system comes with the names in the statistics that it also stands for.
const SYSTEMS: [(&str, &[&str]); 11] = [
    ("Android", &[]),
    ("iOS", &[]),
    ("Windows", &[]),
    ("macOS", &["Mac OS X"]),
    (
        "Linux",
        &[
            "Ubuntu",
            "Debian",
            "Fedora",
            "Linux Mint",
            "Arch Linux",
            "openSUSE",
            "Red Hat",
            "CentOS",
        ],
    ),
    ("Chrome OS", &[]),
    ("HarmonyOS", &[]),
    ("KaiOS", &[]),
    ("Tizen", &[]),
    ("FreeBSD", &[]),
    ("OpenBSD", &[]),
];

/// ISO 3166-1, and XK, by which geography files know Kosovo.
const COUNTRIES: &str = "AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ \
    BR BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER \
    ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM \
    IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF \
    MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK \
    PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD \
    TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW";

/// A visitor must meet every condition, and meets one by having any of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Conditions {
    /// `desktop`, `mobile`, `tablet`, `tv` or `console`.
    #[serde(skip_serializing_if = "Option::is_none")]
    device: Option<Vec<String>>,
    /// Such as `iOS`, `Android`, `Windows`, `macOS` or `Linux`.
    #[serde(skip_serializing_if = "Option::is_none")]
    os: Option<Vec<String>>,
    /// Whole words of its name in the statistics, so `Safari` matches `Mobile Safari`.
    #[serde(skip_serializing_if = "Option::is_none")]
    browser: Option<Vec<String>>,
    /// ISO codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    country: Option<Vec<String>>,
    /// English names.
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Vec<String>>,
    /// English names.
    #[serde(skip_serializing_if = "Option::is_none")]
    city: Option<Vec<String>>,
    /// The visitor's first choice. `de` matches `de-AT`.
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<Vec<String>>,
    /// Hosts, with their subdomains.
    #[serde(skip_serializing_if = "Option::is_none")]
    referrer: Option<Vec<String>>,
    /// Each parameter must have one of its values, or any if none is listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    query: Option<BTreeMap<String, Vec<String>>>,
    /// Addresses, and networks such as `10.0.0.0/8`.
    #[serde(skip_serializing_if = "Option::is_none")]
    ip: Option<Vec<String>>,
    /// From this time on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    from: Option<Timestamp>,
    /// Before this time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    until: Option<Timestamp>,
}

/// What is known of a visitor. What is not known meets no condition.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Traits {
    pub device: Option<String>,
    pub os: Option<String>,
    pub browser: Option<String>,
    pub country: Option<String>,
    pub region: Option<String>,
    pub city: Option<String>,
    pub language: Option<String>,
    pub referrer: Option<String>,
    #[schema(value_type = Option<String>)]
    pub ip: Option<IpAddr>,
}

type Parser = fn(&str) -> Result<String, Refusal>;

impl Conditions {
    /// The names of the conditions that the visitor does not meet.
    pub fn unmet(&self, visitor: &Traits, query: &str, now: Timestamp) -> Vec<&'static str> {
        let has = |wanted: &Option<Vec<String>>,
                   value: &Option<String>,
                   is_match: fn(&str, &str) -> bool| {
            wanted.as_ref().is_none_or(|wanted| {
                let value = value.as_deref().map(fold);
                value.is_some_and(|value| {
                    wanted.iter().any(|wanted| is_match(&fold(wanted), &value))
                })
            })
        };
        let is_same = |wanted: &str, value: &str| wanted == value;
        let has_words =
            |wanted: &str, name: &str| format!(" {name} ").contains(&format!(" {wanted} "));
        let has_parameter = |(name, values): (&String, &Vec<String>)| {
            url::form_urlencoded::parse(query.as_bytes()).any(|pair| {
                pair.0 == **name
                    && (values.is_empty() || values.iter().any(|value| pair.1 == **value))
            })
        };
        let is_within = |network: &String| {
            network
                .parse::<Network>()
                .ok()
                .zip(visitor.ip)
                .is_some_and(|(network, ip)| network.contains(ip))
        };
        let outcomes = [
            ("device", has(&self.device, &visitor.device, is_same)),
            ("os", has(&self.os, &visitor.os, is_system)),
            ("browser", has(&self.browser, &visitor.browser, has_words)),
            ("country", has(&self.country, &visitor.country, is_same)),
            ("region", has(&self.region, &visitor.region, is_same)),
            ("city", has(&self.city, &visitor.city, is_same)),
            (
                "language",
                has(&self.language, &visitor.language, |wanted, tag| {
                    format!("{tag}-").starts_with(&format!("{wanted}-"))
                }),
            ),
            (
                "referrer",
                has(&self.referrer, &visitor.referrer, |wanted, host| {
                    // The visitor's host comes without its `www.`.
                    format!(".{host}").ends_with(&format!(".{wanted}"))
                        || wanted.strip_prefix("www.") == Some(host)
                }),
            ),
            ("query", self.query.iter().flatten().all(has_parameter)),
            (
                "ip",
                self.ip
                    .as_ref()
                    .is_none_or(|networks| networks.iter().any(is_within)),
            ),
            ("from", self.from.is_none_or(|from| from <= now)),
            ("until", self.until.is_none_or(|until| now < until)),
        ];
        outcomes
            .into_iter()
            .filter(|(_, is_met)| !is_met)
            .map(|(name, _)| name)
            .collect()
    }

    pub(crate) fn asks_about_client(&self) -> bool {
        self.device.is_some() || self.os.is_some() || self.browser.is_some()
    }

    pub(crate) fn asks_about_city_or_region(&self) -> bool {
        self.city.is_some() || self.region.is_some()
    }

    pub(crate) fn asks_about_place(&self) -> bool {
        self.country.is_some() || self.region.is_some() || self.city.is_some()
    }

    /// Refuses what no visitor could meet, and gives each value its usual spelling.
    pub(crate) fn checked(mut self, field: &str) -> Result<Self, Invalid> {
        if self == Self::default() {
            return Err(Invalid::new(field, Refusal::RuleWithoutCondition));
        }
        let as_typed: Parser = |text| Ok(text.into());
        let lists: [(_, _, Parser); 9] = [
            ("device", &mut self.device, |text| one_of(DEVICES, text)),
            ("os", &mut self.os, parse_system),
            ("browser", &mut self.browser, as_typed),
            ("country", &mut self.country, parse_country),
            ("region", &mut self.region, as_typed),
            ("city", &mut self.city, as_typed),
            ("language", &mut self.language, parse_language),
            ("referrer", &mut self.referrer, parse_referrer),
            ("ip", &mut self.ip, |text| {
                text.parse::<Network>().map(|_| text.into())
            }),
        ];
        for (name, values, parse) in lists {
            let field = format!("{field}.{name}");
            let Some(values) = values else {
                continue;
            };
            check_values(&field, values)?;
            if values.is_empty() || values.iter().any(|value| value.trim().is_empty()) {
                return Err(Invalid::new(field, Refusal::EmptyCondition));
            }
            for (index, value) in values.iter_mut().enumerate() {
                *value = parse(value.trim())
                    .map_err(|refusal| Invalid::new(format!("{field}[{index}]"), refusal))?;
            }
        }
        if let Some(query) = &self.query {
            let field = format!("{field}.query");
            if query.is_empty() || query.contains_key("") {
                return Err(Invalid::new(field, Refusal::ConditionWithoutParameter));
            }
            check_values(
                &field,
                &Vec::from_iter(query.keys().chain(query.values().flatten()).cloned()),
            )?;
        }
        if self
            .from
            .zip(self.until)
            .is_some_and(|(from, until)| from >= until)
        {
            return Err(Invalid::new(
                format!("{field}.from"),
                Refusal::RuleEndsBeforeStart,
            ));
        }
        Ok(self)
    }
}

fn check_values(field: &str, values: &[String]) -> Result<(), Invalid> {
    Invalid::check_count(field, values.len(), limits::VALUES_PER_CONDITION)?;
    values
        .iter()
        .try_for_each(|value| Invalid::check_text(field, value, limits::PARAMETER_CHARS, &[]))
}

fn is_system(wanted: &str, system: &str) -> bool {
    let is_family = |(name, members): &(&str, &[&str])| {
        name.eq_ignore_ascii_case(wanted)
            && members
                .iter()
                .any(|member| member.eq_ignore_ascii_case(system))
    };
    wanted == system || SYSTEMS.iter().any(is_family)
}

fn one_of<const N: usize>(names: [&str; N], text: &str) -> Result<String, Refusal> {
    let found = names.iter().find(|name| {
        name.replace(' ', "")
            .eq_ignore_ascii_case(&text.replace(' ', ""))
    });
    found
        .map(|name| name.to_string())
        .ok_or_else(|| Refusal::UnknownValue {
            given: text.into(),
            choices: names.join(", "),
        })
}

fn parse_system(text: &str) -> Result<String, Refusal> {
    let member = SYSTEMS
        .iter()
        .flat_map(|(_, members)| *members)
        .find(|name| name.eq_ignore_ascii_case(text));
    member.map_or_else(
        || one_of(SYSTEMS.map(|(name, _)| name), text),
        |name| Ok(name.to_string()),
    )
}

fn parse_country(text: &str) -> Result<String, Refusal> {
    let code = COUNTRIES
        .split(' ')
        .find(|code| code.eq_ignore_ascii_case(text));
    code.map(String::from)
        .ok_or_else(|| Refusal::UnknownCountry { given: text.into() })
}

fn parse_language(text: &str) -> Result<String, Refusal> {
    let tag = text.replace('_', "-");
    let is_part = |(index, part): (usize, &str)| match index {
        0 => (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic()),
        _ => (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric()),
    };
    let is_tag = tag.split('-').enumerate().all(is_part);
    is_tag
        .then_some(tag)
        .ok_or_else(|| Refusal::UnknownLanguage { given: text.into() })
}

fn parse_referrer(text: &str) -> Result<String, Refusal> {
    let host = canonical_host(text).filter(|host| !host.starts_with(['*', '.']));
    host.ok_or_else(|| Refusal::NotAHost { given: text.into() })
}
