//! Looking up messages. An id may name an attribute, as `field-url.hint` does.

use std::fmt::Display;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use crate::{Language, Locale};

macro_rules! files {
    ($folder:literal) => {
        files!($folder: "visitors", "refusals", "links", "campaigns", "statistics", "conversions", "settings", "imports", "mail")
    };
    ($folder:literal: $($name:literal),+) => {
        concat!($(include_str!(concat!("../messages/", $folder, "/", $name, ".ftl"))),+)
    };
}

/// They are in the order of [`Language::ALL`].
const SOURCES: [&str; 3] = [files!("en"), files!("zh-Hans"), files!("ru")];

static BUNDLES: [LazyLock<FluentBundle<FluentResource>>; 3] = [
    LazyLock::new(|| bundle(Language::English)),
    LazyLock::new(|| bundle(Language::Chinese)),
    LazyLock::new(|| bundle(Language::Russian)),
];

impl Locale {
    pub fn t(&self, id: &str) -> String {
        self.with(id, &[])
    }

    /// Formats a message whose one variable is `$value`.
    pub fn about(&self, id: &str, value: impl Display) -> String {
        self.with(id, &[("value", value.to_string())])
    }

    pub fn with(&self, id: &str, values: &[(&str, String)]) -> String {
        self.required(
            id,
            &values
                .iter()
                .map(|(name, value)| (*name, value.as_str()))
                .collect(),
        )
    }

    /// `$count` picks the plural, and `$value` is the number as it is written.
    pub fn count(&self, id: &str, count: u64) -> String {
        let mut values = FluentArgs::new();
        values.set("count", count);
        values.set("value", self.number(count));
        self.required(id, &values)
    }

    pub fn optional(&self, id: &str) -> Option<String> {
        self.format(id, &FluentArgs::new())
    }

    pub fn attribute(&self, id: &str, name: &str) -> Option<String> {
        self.optional(&format!("{id}.{name}"))
    }

    /// Translates a name of some kind, such as `mobile` of `device`. A name without a message stays
    /// as it is.
    pub fn name(&self, kind: &str, name: &str) -> String {
        self.optional(&format!(
            "{kind}-{}",
            name.replace(['.', ':', '/', ' '], "-")
        ))
        .unwrap_or_else(|| name.into())
    }

    /// The names that Hoplet gave are translated.
    pub fn workspace_name(&self, name: &str) -> String {
        match name {
            "Personal" | "Default" => self.name("workspace", name),
            _ => name.into(),
        }
    }

    fn required(&self, id: &str, values: &FluentArgs<'_>) -> String {
        let text = self.format(id, values);
        debug_assert!(text.is_some(), "there is no message {id}");
        text.unwrap_or_else(|| id.into())
    }

    fn format(&self, id: &str, values: &FluentArgs<'_>) -> Option<String> {
        let bundle = &BUNDLES[self.language as usize];
        let mut errors = Vec::new();
        let pattern = match id.split_once('.') {
            Some((id, attribute)) => bundle.get_message(id)?.get_attribute(attribute)?.value(),
            None => bundle.get_message(id)?.value()?,
        };
        let text = bundle
            .format_pattern(pattern, Some(values), &mut errors)
            .into_owned();
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        Some(text)
    }
}

fn bundle(language: Language) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(Vec::from_iter(language.as_str().parse()));
    // The invisible marks would be copied with an address. No language here runs from right to
    // left.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(SOURCES[language as usize].into());
    bundle.add_resource_overriding(resource.unwrap_or_else(|(readable, _)| readable));
    bundle
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use jiff::tz::TimeZone;

    use super::*;

    /// Lists each message and attribute, with its variables other than the one for plurals.
    fn outline(source: &str) -> Vec<(&str, BTreeSet<&str>)> {
        let mut outline = Vec::new();
        for line in source.lines().filter(|line| !line.starts_with('#')) {
            outline.extend(line.split_once(" =").map(|(id, _)| (id, BTreeSet::new())));
            let variables = line
                .split('$')
                .skip(1)
                .filter_map(|rest| rest.split(' ').next());
            if let Some((_, known)) = outline.last_mut() {
                known.extend(variables.filter(|name| *name != "count"));
            }
        }
        outline
    }

    #[test]
    fn every_language_parses_and_has_the_same_messages_with_the_same_variables() {
        for source in SOURCES {
            let resource = FluentResource::try_new(source.into())
                .map_err(|(_, errors)| errors)
                .unwrap();
            FluentBundle::new_concurrent(Vec::new())
                .add_resource(resource)
                .unwrap();
            for (own, english) in outline(source).iter().zip(outline(SOURCES[0])) {
                assert_eq!(*own, english);
            }
            assert_eq!(outline(source).len(), outline(SOURCES[0]).len());
        }
    }

    #[test]
    fn plurals_and_numbers_follow_the_language() {
        let clicks = |language, count| {
            Locale {
                language,
                zone: TimeZone::UTC,
            }
            .count("clicks", count)
        };
        assert_eq!(
            [1, 12_345].map(|count| clicks(Language::English, count)),
            ["1 click", "12,345 clicks"]
        );
        assert_eq!(
            [21, 3, 11, 12_345].map(|count| clicks(Language::Russian, count)),
            [
                "21 переход",
                "3 перехода",
                "11 переходов",
                "12\u{A0}345 переходов"
            ]
        );
        assert_eq!(clicks(Language::Chinese, 2), "2 次点击");
    }
}
