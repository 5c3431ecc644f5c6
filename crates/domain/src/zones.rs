use jiff::tz::TimeZone;

use crate::{Invalid, Refusal};

/// UTC if none is named.
pub fn parse_zone(field: &'static str, name: Option<&str>) -> Result<TimeZone, Invalid> {
    let Some(name) = name else {
        return Ok(TimeZone::UTC);
    };
    let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| Invalid::new(field, Refusal::UnknownTimeZone { given: name.into() }))
}
