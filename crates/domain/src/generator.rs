//! Turns numbers into codes that reveal nothing of each other.

use aes::Aes256;
use fpe::ff1::{FF1, FlexibleNumeralString};

use crate::Code;

const BASE62: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const SHORT_LENGTH: usize = 7;
pub const SHORT_CODES: u64 = (BASE62.len() as u64).pow(SHORT_LENGTH as u32);
/// This many characters hold any 64 bits.
const LONG_LENGTH: usize = 11;
const SECRET_LENGTH: usize = 22;

/// The alphabet lacks 0/O and 1/I/L, and has only one each of 2/Z, 5/S, 8/B and U/V.
const READABLE: &[u8] = b"23456789acdefghjkmnpqrtvwxy";
const READABLE_LENGTH: usize = 9;

/// A keyed permutation from numbers onto codes. It is stored format: with another key, alphabet or
/// cipher, new numbers would land on codes that are taken.
pub struct CodeGenerator {
    short: Permutation,
    readable: Permutation,
    long: Permutation,
}

impl CodeGenerator {
    pub fn new(key: &[u8; 32]) -> Self {
        Self {
            short: Permutation::new(key, BASE62, SHORT_LENGTH),
            readable: Permutation::new(key, READABLE, READABLE_LENGTH),
            long: Permutation::new(key, BASE62, LONG_LENGTH),
        }
    }

    /// `None` once the numbers have outgrown seven characters.
    pub fn short(&self, number: u64) -> Option<Code> {
        self.short.apply(number)
    }

    /// `None` once the numbers have outgrown nine characters.
    pub fn readable(&self, number: u64) -> Option<Code> {
        self.readable.apply(number)
    }

    /// Eleven characters.
    pub fn long(&self, number: u64) -> Option<Code> {
        self.long.apply(number)
    }
}

/// Seven base62 characters from random bits.
pub fn random_code(random: u128) -> Code {
    spell(digits(random, BASE62, SHORT_LENGTH), BASE62)
}

/// Spells 128 random bits in 22 base62 characters.
pub fn secret_code(random: u128) -> Code {
    spell(digits(random, BASE62, SECRET_LENGTH), BASE62)
}

struct Permutation {
    cipher: FF1<Aes256>,
    alphabet: &'static [u8],
    length: usize,
}

impl Permutation {
    fn new(key: &[u8; 32], alphabet: &'static [u8], length: usize) -> Self {
        let cipher =
            FF1::new(key, alphabet.len() as u32).expect("FF1 takes any radix from 2 to 65,536");
        Self {
            cipher,
            alphabet,
            length,
        }
    }

    fn apply(&self, number: u64) -> Option<Code> {
        if u128::from(number) >= (self.alphabet.len() as u128).pow(self.length as u32) {
            return None;
        }
        let plain = FlexibleNumeralString::from(digits(number.into(), self.alphabet, self.length));
        let permuted = self.cipher.encrypt(&[], &plain).ok()?;
        Some(spell(permuted.into(), self.alphabet))
    }
}

fn digits(mut number: u128, alphabet: &[u8], length: usize) -> Vec<u16> {
    let radix = alphabet.len() as u128;
    let mut digits = vec![0; length];
    for digit in digits.iter_mut().rev() {
        *digit = (number % radix) as u16;
        number /= radix;
    }
    digits
}

fn spell(digits: Vec<u16>, alphabet: &[u8]) -> Code {
    Code::trusted(
        digits
            .into_iter()
            .map(|digit| char::from(alphabet[usize::from(digit)]))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Undoes the permutation. A function from a finite set to itself that can be undone is a
    /// bijection.
    fn invert(permutation: &Permutation, code: &Code) -> u64 {
        let position = |byte| {
            permutation
                .alphabet
                .iter()
                .position(|known| *known == byte)
                .unwrap() as u16
        };
        let digits: Vec<u16> = code.as_str().bytes().map(position).collect();
        let plain = permutation
            .cipher
            .decrypt(&[], &FlexibleNumeralString::from(digits))
            .unwrap();
        let radix = permutation.alphabet.len() as u64;
        Vec::from(plain)
            .into_iter()
            .fold(0, |number, digit: u16| number * radix + u64::from(digit))
    }

    fn number() -> impl Strategy<Value = u64> {
        prop_oneof![0..100u64, 0..SHORT_CODES, SHORT_CODES - 100..SHORT_CODES]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_permutation_is_a_bijection_that_fills_its_length(key: [u8; 32], number in number()) {
            let generator = CodeGenerator::new(&key);
            for (permutation, length) in [(&generator.short, 7), (&generator.readable, 9), (&generator.long, 11)] {
                let code = permutation.apply(number).unwrap();
                prop_assert_eq!(code.as_str().len(), length);
                prop_assert_eq!(invert(permutation, &code), number);
            }
        }

        #[test]
        fn a_secret_code_keeps_all_128_bits(random: u128) {
            let value = |byte| BASE62.iter().position(|known| *known == byte).unwrap() as u128;
            let code = secret_code(random);
            prop_assert_eq!(code.as_str().len(), 22);
            prop_assert_eq!(code.as_str().bytes().fold(0, |sum, byte| sum * 62 + value(byte)), random);
        }
    }

    #[test]
    fn numbers_past_the_last_code_get_none() {
        let generator = CodeGenerator::new(&[7; 32]);
        assert!(generator.short(SHORT_CODES - 1).is_some());
        assert_eq!(generator.short(SHORT_CODES), None);
    }

    #[test]
    fn neighbouring_numbers_give_unrelated_codes() {
        let generator = CodeGenerator::new(&[7; 32]);
        let codes: Vec<Code> = (0..1_000)
            .map(|number| generator.short(number).unwrap())
            .collect();
        for position in 0..7 {
            let at = |code: &Code| code.as_str().as_bytes()[position];
            assert_eq!(codes.iter().map(at).collect::<HashSet<_>>().len(), 62);
            // Chance alone repeats a character 16 times in 1,000.
            assert!(
                codes
                    .windows(2)
                    .filter(|pair| at(&pair[0]) == at(&pair[1]))
                    .count()
                    < 40
            );
        }
        assert_ne!(CodeGenerator::new(&[8; 32]).short(0).unwrap(), codes[0]);
    }

    #[test]
    fn the_permutation_is_pinned() {
        let generator = CodeGenerator::new(&[7; 32]);
        let codes = [generator.short(1).unwrap(), generator.readable(1).unwrap()];
        assert_eq!(codes.map(|code| code.to_string()), ["AWyhqV4", "f224qgecp"]);
    }
}
