//! The languages that there are, and which one a browser gets.

use hoplet_domain::{accepted_languages, named_enum};

named_enum! {
    pub enum Language {
        English = "en",
        Chinese = "zh-Hans",
        Russian = "ru",
    }
}

impl Language {
    /// The best that `Accept-Language` asks for, or else English.
    pub fn accepted(header: &str) -> Self {
        let known = |tag: String| {
            let is_meant =
                |language: &Self| language.as_str().split('-').next() == tag.split('-').next();
            Self::ALL.iter().copied().find(is_meant)
        };
        accepted_languages(header)
            .find_map(known)
            .unwrap_or(Self::English)
    }

    pub fn own_name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Chinese => "简体中文",
            Self::Russian => "Русский",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_wanted_of_the_known_languages_wins() {
        for (header, language) in [
            ("de, en;q=0.5, RU-ru;q=0.8", Language::Russian),
            ("zh-CN,zh;q=0.9,en;q=0.8", Language::Chinese),
            ("ru;q=0, fr", Language::English),
            ("", Language::English),
        ] {
            assert_eq!(Language::accepted(header), language, "{header}");
        }
    }
}
