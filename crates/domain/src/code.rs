//! Codes, and how a visited spelling finds its link.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::folding::{compose, fold};
use crate::{DomainId, limits};

/// The part of a short URL after the domain, in NFC and not percent-encoded. A usual one is
/// held inline, which saves a redirect two allocations and two misses of the processor's cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code(CompactString);

impl Code {
    /// Reads a code to look up. `None` means that no link can have it, so nobody needs to be asked.
    pub fn parse(text: &str) -> Option<Self> {
        let text = compose(text);
        let possible = !text.is_empty()
            && text.chars().count() <= limits::ALIAS_CHARS
            && !text.chars().any(char::is_control);
        possible.then(|| Self(text.into()))
    }

    /// Takes text that is known to be a code: it was generated, checked as an alias, or stored.
    pub fn trusted(text: String) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn key(&self, domain: DomainId) -> NameKey {
        let folded = if self.0.is_ascii() {
            self.0.to_ascii_lowercase()
        } else {
            fold(&self.0).into()
        };
        NameKey { domain, folded }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

crate::named_enum! {
    /// How a code came to be.
    #[derive(Default)]
    pub enum CodeStyle {
        /// Seven base62 characters.
        #[default]
        Short = "short",
        /// Nine characters without look-alikes, in any letter case.
        Readable = "readable",
        /// 128 random bits.
        Secret = "secret",
        /// Chosen by a person.
        Custom = "custom",
    }
}

impl CodeStyle {
    /// Base62 codes match only exactly, as anything else would shrink their space.
    fn matches_any_case(self) -> bool {
        matches!(self, Self::Readable | Self::Custom)
    }
}

/// A code on a domain: the address of one link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    pub domain: DomainId,
    pub code: Code,
    pub any_case: bool,
}

impl Name {
    pub fn new(domain: DomainId, code: Code, style: CodeStyle) -> Self {
        Self {
            domain,
            code,
            any_case: style.matches_any_case(),
        }
    }

    pub fn key(&self) -> NameKey {
        self.code.key(self.domain)
    }
}

/// What all spellings of a name share. Look-ups, caches and the change feed go by it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NameKey {
    pub domain: DomainId,
    pub folded: CompactString,
}

/// Picks, among the rows of one [`NameKey`], the one that `code` means: the exact spelling, or else
/// the one that matches in any letter case.
pub fn best_match<'a, T>(
    holders: &'a [T],
    code: &Code,
    name: impl Fn(&T) -> &Name,
) -> Option<&'a T> {
    let exact = holders.iter().find(|holder| name(holder).code == *code);
    exact.or_else(|| holders.iter().find(|holder| name(holder).any_case))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(names: &[(&str, CodeStyle)], visited: &str) -> Option<String> {
        let name =
            |(code, style): &(&str, _)| Name::new(DomainId::DEFAULT, Code((*code).into()), *style);
        let names: Vec<Name> = names.iter().map(name).collect();
        best_match(&names, &Code::parse(visited)?, |name| name).map(|name| name.code.to_string())
    }

    #[test]
    fn the_exact_spelling_wins_over_an_alias() {
        let names = [
            ("welcome", CodeStyle::Custom),
            ("wELcOme", CodeStyle::Short),
        ];
        assert_eq!(find(&names, "wELcOme").unwrap(), "wELcOme");
        assert_eq!(find(&names, "WELCOME").unwrap(), "welcome");
    }

    #[test]
    fn base62_codes_match_in_one_letter_case_only() {
        assert_eq!(find(&[("aZ3kP9q", CodeStyle::Short)], "az3kp9q"), None);
    }

    #[test]
    fn impossible_codes_are_never_looked_up() {
        for text in ["", "a\0b", "a\nb", &"x".repeat(129)] {
            assert_eq!(Code::parse(text), None);
        }
    }
}
