//! The tokens of an SQL dump. A parser for whole statements would hold each huge INSERT in memory.

use std::io::{BufReader, Bytes, Read};
use std::iter::Peekable;

use hoplet_domain::{Refusal, limits};

use crate::{Result, refuse_file, unreadable};

#[derive(Debug, PartialEq)]
pub(crate) enum Token {
    /// A keyword, a number, or a name without quotes.
    Word(String),
    /// A name in quotes.
    Name(String),
    Text(Vec<u8>),
    Sign(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SqlDialect {
    /// A backslash starts an escape, and double quotes may hold text.
    MySql,
    /// PostgreSQL and SQLite follow the standard in both.
    Standard,
}

impl SqlDialect {
    /// `start` is the beginning of the dump.
    pub(crate) fn of(start: &str) -> Self {
        let marks = [
            "-- PostgreSQL database dump",
            "SET standard_conforming_strings",
            "PRAGMA foreign_keys",
            "BEGIN TRANSACTION;",
        ];
        let is_standard = start
            .lines()
            .any(|line| marks.iter().any(|mark| line.starts_with(mark)));
        if is_standard {
            Self::Standard
        } else {
            Self::MySql
        }
    }
}

pub(crate) struct Tokens<Input: Read> {
    bytes: Peekable<Bytes<BufReader<Input>>>,
    pub line: u64,
    dialect: SqlDialect,
}

impl Token {
    pub(crate) fn is(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }
}

impl<Input: Read> Tokens<Input> {
    pub(crate) fn new(input: Input, dialect: SqlDialect) -> Self {
        Self {
            bytes: BufReader::new(input).bytes().peekable(),
            line: 1,
            dialect,
        }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Token>> {
        while let Some(byte) = self.byte()? {
            match byte {
                _ if byte.is_ascii_whitespace() => {}
                // A backslash starts a command of psql, which has no semicolon.
                b'#' | b'\\' => self.skip_line()?,
                b'-' if self.take_if(|next| next == b'-').is_some() => self.skip_line()?,
                b'/' if self.take_if(|next| next == b'*').is_some() => {
                    while self.needed()? != b'*' || self.take_if(|next| next == b'/').is_none() {}
                }
                b'`' | b'"' if byte == b'`' || self.dialect == SqlDialect::Standard => {
                    return self
                        .quoted(byte)
                        .map(|name| Some(Token::Name(String::from_utf8_lossy(&name).into())));
                }
                b'\'' | b'"' => return self.quoted(byte).map(|text| Some(Token::Text(text))),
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

    /// Reads a line of PostgreSQL's `COPY`. `None` is the line that ends them.
    pub(crate) fn copied_row(&mut self) -> Result<Option<Vec<Vec<u8>>>> {
        let mut values = Vec::new();
        let mut value = Vec::new();
        let mut bytes = 0;
        loop {
            bytes += 1;
            match self.needed()? {
                b'\r' => {}
                b'\n' => {
                    values.push(value);
                    return Ok(Some(values));
                }
                _ if bytes > limits::IMPORT_ROW_BYTES => {}
                b'\t' => values.push(std::mem::take(&mut value)),
                b'\\' => match self.needed()? {
                    b'.' => return Ok(None),
                    b'N' => {}
                    escaped => value.push(unescaped(escaped)),
                },
                byte => value.push(byte),
            }
        }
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
                b'\\' if quote != b'`' && self.dialect == SqlDialect::MySql => {
                    unescaped(self.needed()?)
                }
                byte => byte,
            };
            if text.len() < limits::IMPORT_ROW_BYTES {
                text.push(byte);
            }
        }
    }

    pub(crate) fn skip_line(&mut self) -> Result<()> {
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

fn unescaped(byte: u8) -> u8 {
    match byte {
        b'0' => 0,
        b'b' => 8,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'Z' => 26,
        itself => itself,
    }
}
