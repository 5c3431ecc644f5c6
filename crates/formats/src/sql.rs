//! The tokens of a MySQL dump. A parser for whole statements would hold each huge INSERT in memory.

use std::io::{BufReader, Bytes, Read};
use std::iter::Peekable;

use hoplet_domain::{Refusal, limits};

use crate::{Result, refuse_file, unreadable};

#[derive(Debug, PartialEq)]
pub(crate) enum Token {
    /// A keyword, a number, or a name with or without its quotes.
    Word(String),
    Text(Vec<u8>),
    Sign(u8),
}

pub(crate) struct Tokens<Input: Read> {
    bytes: Peekable<Bytes<BufReader<Input>>>,
    pub line: u64,
}

impl Token {
    pub(crate) fn is(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }
}

impl<Input: Read> Tokens<Input> {
    pub(crate) fn new(input: Input) -> Self {
        Self {
            bytes: BufReader::new(input).bytes().peekable(),
            line: 1,
        }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Token>> {
        while let Some(byte) = self.byte()? {
            match byte {
                _ if byte.is_ascii_whitespace() => {}
                b'#' => self.skip_line()?,
                b'-' if self.take_if(|next| next == b'-').is_some() => self.skip_line()?,
                b'/' if self.take_if(|next| next == b'*').is_some() => {
                    while self.needed()? != b'*' || self.take_if(|next| next == b'/').is_none() {}
                }
                b'\'' | b'"' => return self.quoted(byte).map(|text| Some(Token::Text(text))),
                b'`' => {
                    return self
                        .quoted(byte)
                        .map(|name| Some(Token::Word(String::from_utf8_lossy(&name).into())));
                }
                _ if is_in_word(byte) => {
                    let rest = std::iter::from_fn(|| self.take_if(is_in_word))
                        .take(limits::IMPORT_ROW_BYTES);
                    let word = Vec::from_iter([byte].into_iter().chain(rest));
                    return Ok(Some(Token::Word(String::from_utf8_lossy(&word).into())));
                }
                _ => return Ok(Some(Token::Sign(byte))),
            }
        }
        Ok(None)
    }

    pub(crate) fn next_needed(&mut self) -> Result<Token> {
        self.next()?.ok_or_else(|| self.cut_off())
    }

    /// Past the limit the rest is dropped. Only another table's value is that long, or one that
    /// will be refused.
    fn quoted(&mut self, quote: u8) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            let byte = match self.needed()? {
                byte if byte == quote && self.take_if(|next| next == quote).is_none() => {
                    return Ok(text);
                }
                b'\\' if quote != b'`' => match self.needed()? {
                    b'0' => 0,
                    b'b' => 8,
                    b'n' => b'\n',
                    b'r' => b'\r',
                    b't' => b'\t',
                    b'Z' => 26,
                    itself => itself,
                },
                byte => byte,
            };
            if text.len() < limits::IMPORT_ROW_BYTES {
                text.push(byte);
            }
        }
    }

    fn skip_line(&mut self) -> Result<()> {
        while self.byte()?.is_some_and(|byte| byte != b'\n') {}
        Ok(())
    }

    fn needed(&mut self) -> Result<u8> {
        self.byte()?.ok_or_else(|| self.cut_off())
    }

    fn byte(&mut self) -> Result<Option<u8>> {
        let byte = self.bytes.next().transpose().map_err(unreadable)?;
        self.line += u64::from(byte == Some(b'\n'));
        Ok(byte)
    }

    fn take_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> Option<u8> {
        self.bytes
            .next_if(|byte| byte.as_ref().is_ok_and(|byte| is_wanted(*byte)))?
            .ok()
    }

    fn cut_off(&self) -> hoplet_domain::Invalid {
        refuse_file(Refusal::DumpIncomplete { line: self.line })
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$".contains(&byte) || !byte.is_ascii()
}
