//! The UTM values in a URL to which a visitor is sent.

use compact_str::CompactString;

use crate::{Dimension, limits};

const PARAMETERS: [&str; 5] = [
    "utm_source",
    "utm_medium",
    "utm_campaign",
    "utm_term",
    "utm_content",
];

/// The values are boxed, as most URLs have none.
#[derive(Clone, Debug, Default)]
pub struct UtmValues(Option<Box<[Option<CompactString>; 5]>>);

impl UtmValues {
    pub const DIMENSIONS: [Dimension; 5] = [
        Dimension::UtmSource,
        Dimension::UtmMedium,
        Dimension::UtmCampaign,
        Dimension::UtmTerm,
        Dimension::UtmContent,
    ];

    /// Of a parameter that is repeated, the first value counts.
    pub fn in_url(url: &str) -> Self {
        let before_fragment = url.split_once('#').map_or(url, |(before, _)| before);
        let (_, query) = before_fragment.split_once('?').unwrap_or_default();
        let mut found = Self::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            if let Some(index) = PARAMETERS.iter().position(|parameter| *parameter == name) {
                found.0.get_or_insert_default()[index].get_or_insert_with(|| tidy(&value));
            }
        }
        found
    }

    /// The values come in the order of [`Self::DIMENSIONS`]. One that the URL lacks is empty.
    pub fn values(&self) -> [&str; 5] {
        match self.0.as_deref() {
            Some(values) => values
                .each_ref()
                .map(|value| value.as_deref().unwrap_or_default()),
            None => Default::default(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

/// The result is a value that a filter can name.
fn tidy(value: &str) -> CompactString {
    let printable = value.replace(char::is_control, " ");
    let trimmed = printable.trim_start();
    trimmed[..trimmed.floor_char_boundary(limits::UTM_VALUE_BYTES)]
        .trim_end()
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_the_destination_reads_them() {
        for (rest, expected) in [
            ("?utm_source=a+b%20c&utm_source=second", "a b c"),
            ("?x=1&utm%5Fsource=%D1%8F#utm_source=no", "я"),
            ("?utm_source=%20a%0D%0Ab%00", "a  b"),
            ("?utm_source=%FF", "\u{FFFD}"),
            ("?utm_source=&utm_source=second", ""),
            ("#?utm_source=no", ""),
            ("?my_utm_source=no&UTM_SOURCE=no", ""),
        ] {
            let found = UtmValues::in_url(&format!("https://example.com/{rest}"));
            assert_eq!(found.values()[0], expected, "{rest}");
        }
    }

    #[test]
    fn a_long_value_is_cut_between_two_characters() {
        let found = UtmValues::in_url(&format!("?utm_term=a{}", "я".repeat(500)));
        assert_eq!(found.values()[3], format!("a{}", "я".repeat(127)));
    }
}
