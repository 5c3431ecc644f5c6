//! Dates and times in the spellings of programs and spreadsheets.

use std::sync::LazyLock;

use hoplet_domain::named_enum;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:[\st,]+|\sat\s+)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]{1,9}))?)?\s*(?:([ap])\.?m\.?)?";
    let zone = r"\s*(z|utc|gmt)?\s*(?:([+-][0-9]{1,2}):?([0-9]{2})?(?:\s+\(?[a-z ]+\)?)?)?$";
    Regex::new(&format!("{time}{zone}")).expect("the pattern is valid")
});

named_enum! {
    pub enum DateOrder {
        DayFirst = "dmy",
        MonthFirst = "mdy",
    }
}

/// A time whose date can be read in either order, or in neither.
pub(crate) struct DateReadings {
    pub day_first: Option<Timestamp>,
    pub month_first: Option<Timestamp>,
}

/// `zone` is for a time that names none.
pub(crate) fn read(text: &str, zone: &TimeZone) -> DateReadings {
    let certain = |time| DateReadings {
        day_first: time,
        month_first: time,
    };
    if let Some(time) = text.parse().ok().or_else(|| from_number(text, zone)) {
        return certain(Some(time));
    }
    let text = text.to_lowercase();
    let Some((date, time, offset)) = split(&text) else {
        return certain(None);
    };
    let zone = offset.map_or_else(|| zone.clone(), TimeZone::fixed);
    let at = |year: &str, month: &str, day: &str| {
        let year = year
            .parse::<i16>()
            .ok()
            .filter(|_| matches!(year.len(), 2 | 4))?;
        let century = match year {
            ..70 => 2_000,
            70..100 => 1_900,
            _ => 0,
        };
        let date = Date::new(year + century, month.parse().ok()?, day.parse().ok()?).ok()?;
        zone.to_timestamp(date.to_datetime(time)).ok()
    };
    let numbers: Vec<_> = date
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect();
    let is_month = |name: &&str| {
        date.split(|c: char| !c.is_alphabetic())
            .any(|word| word.len() > 2 && name.starts_with(word))
    };
    match (
        MONTHS
            .iter()
            .position(is_month)
            .map(|index| (index + 1).to_string()),
        &numbers[..],
    ) {
        (Some(month), [year, day]) if year.len() == 4 => certain(at(year, &month, day)),
        (Some(month), [day, year]) => certain(at(year, &month, day)),
        (None, [all]) if all.len() == 8 => certain(at(&all[..4], &all[4..6], &all[6..])),
        (None, [year, month, day]) if year.len() == 4 => certain(at(year, month, day)),
        // Nobody who writes dots puts the month first.
        (None, [day, month, year]) if date.contains('.') => certain(at(year, month, day)),
        (None, [one, other, year]) => DateReadings {
            day_first: at(year, other, one),
            month_first: at(year, one, other),
        },
        _ => certain(None),
    }
}

/// Seconds or milliseconds since 1970, or a spreadsheet's days since 1899.
fn from_number(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    match text.parse::<f64>().ok()? {
        days @ 3e4..1e5 => {
            let start = Date::new(1899, 12, 30).ok()?.to_datetime(Time::midnight());
            zone.to_timestamp(
                start
                    .checked_add(SignedDuration::from_secs((days * 86_400.0).round() as i64))
                    .ok()?,
            )
            .ok()
        }
        seconds @ 1e8..1e11 => Timestamp::from_second(seconds as i64).ok(),
        milliseconds @ 1e11..1e14 => Timestamp::from_millisecond(milliseconds as i64).ok(),
        _ => None,
    }
}

fn split(text: &str) -> Option<(&str, Time, Option<Offset>)> {
    let Some(parts) = TIME.captures(text) else {
        return (!text.contains(':')).then_some((text, Time::midnight(), None));
    };
    let part = |index| parts.get(index).map(|part| part.as_str());
    let number = |index| part(index).map_or(Some(0), |digits| digits.parse::<i8>().ok());
    let hour = match part(5) {
        Some(half) => number(1)? % 12 + if half == "p" { 12 } else { 0 },
        None => number(1)?,
    };
    let nanoseconds = format!("{:0<9}", part(4).unwrap_or_default())
        .parse()
        .ok()?;
    let sign = if part(7).is_some_and(|hours| hours.starts_with('-')) {
        -1
    } else {
        1
    };
    let offset =
        Offset::from_seconds(i32::from(number(7)?) * 3_600 + sign * i32::from(number(8)?) * 60)
            .ok()?;
    let time = Time::new(hour, number(2)?, number(3)?, nanoseconds).ok()?;
    Some((
        &text[..parts.get(0)?.start()],
        time,
        part(6).or(part(7)).map(|_| offset),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn readings(text: &str) -> [Option<String>; 2] {
        let DateReadings {
            day_first,
            month_first,
        } = read(text, &TimeZone::get("Europe/Berlin").unwrap());
        [day_first, month_first].map(|time| time.map(|time| time.to_string()))
    }

    #[test]
    fn one_moment_in_many_spellings() {
        for text in [
            "2025-03-04T15:15:00+0000",
            "2025-03-04 15:15:00 +0000 UTC",
            "2025-03-04 15:15 UTC",
            "2025-03-04 16:15:00.000",
            "2025/3/4 16:15",
            "04.03.2025 16:15",
            "4.3.25, 16:15",
            "Mar 4, 2025 4:15 PM",
            "March 4th, 2025 at 4:15 p.m.",
            "4 March 2025 16:15",
            "04-Mar-25 16:15",
            "Tue, 04 Mar 2025 09:45:00 -0530",
            "2025年3月4日 16:15",
            "1741101300",
            "1741101300000",
            "45720.677083333",
            "Tue Mar 04 2025 16:15:00 GMT+0100 (Central European Standard Time)",
        ] {
            assert_eq!(
                readings(text).map(Option::unwrap_or_default),
                ["2025-03-04T15:15:00Z"; 2],
                "{text}"
            );
        }
    }

    #[test]
    fn slashes_have_two_readings_unless_one_is_impossible() {
        assert_eq!(
            readings("3/4/2025").map(Option::unwrap),
            ["2025-04-02T22:00:00Z", "2025-03-03T23:00:00Z"]
        );
        assert_eq!(
            readings("13/4/2025 12:00 AM"),
            [Some("2025-04-12T22:00:00Z".into()), None]
        );
        for text in [
            "soon",
            "2025-02-30",
            "2025-03-04 16:15 EST",
            "2025-03-04 25:00",
            "7",
        ] {
            assert_eq!(readings(text), [None, None], "{text}");
        }
    }
}
