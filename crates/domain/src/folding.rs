//! When two spellings are the same name. Folded text is stored, so its form may never change.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

/// Unicode's full case folding, in NFC, without the selectors that keyboards may add to an emoji.
///
/// Unicode never changes the result for assigned characters, and an alias may contain no others.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut decomposed = DecomposingNormalizerBorrowed::new_nfd()
        .normalize(text)
        .into_owned();
    decomposed.retain(|c| !matches!(c, '\u{FE0E}' | '\u{FE0F}'));
    compose(&CaseMapper::new().fold_string(&decomposed)).into_owned()
}

pub(crate) fn compose(text: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_fold_alike() {
        for (spelling, folded) in [
            ("SpringFair", "springfair"),
            ("CAFE\u{301}", "café"),
            ("Straße", "strasse"),
            ("ΟΔΟΣ", "οδοσ"),
            ("οδος", "οδοσ"),
            ("Весна", "весна"),
            ("\u{212A}m", "km"),
            ("❤\u{FE0F}", "❤"),
        ] {
            assert_eq!(fold(spelling), folded);
        }
    }

    /// If this fails after an update, check that only newly assigned characters fold differently.
    /// Any other difference would strand stored aliases.
    #[test]
    fn the_folding_is_pinned() {
        let mut digest = blake3::Hasher::new();
        for character in ('\0'..='\u{1FFFF}').map(String::from) {
            let folded = fold(&character);
            if folded != character {
                digest
                    .update(character.as_bytes())
                    .update(folded.as_bytes());
            }
        }
        assert_eq!(&digest.finalize().to_hex()[..16], "7a652f217cb8d959");
    }
}
