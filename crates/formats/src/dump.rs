//! The rows of YOURLS's two tables in an SQL dump, whatever their prefix.

use std::collections::HashMap;
use std::io::Read;

use hoplet_domain::{Refusal, limits};

use crate::columns::short_name;
use crate::sql::{Token, Tokens};
use crate::{Result, refuse_file};

const LINK_COLUMNS: [&str; 6] = ["keyword", "url", "title", "timestamp", "ip", "clicks"];
const LOG_COLUMNS: [&str; 7] = [
    "click_id",
    "click_time",
    "shorturl",
    "referrer",
    "user_agent",
    "ip_address",
    "country_code",
];
/// More than any table here has.
const MOST_COLUMNS: usize = 64;

pub(crate) struct Table {
    pub name: String,
    pub columns: Vec<String>,
}

/// A NULL is empty.
pub(crate) type RowSink<'a> = &'a mut dyn FnMut(&Table, u64, Vec<Vec<u8>>) -> Result<()>;

impl Table {
    pub(crate) fn holds_links(&self) -> bool {
        self.place("keyword").and(self.place("url")).is_some()
    }

    pub(crate) fn is_log_of(&self, links: &str) -> bool {
        self.place("click_time").is_some()
            && self.name.strip_suffix("log") == links.strip_suffix("url")
    }

    pub(crate) fn place(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|known| known.eq_ignore_ascii_case(column))
    }
}

pub(crate) fn read(text: impl Read, take: RowSink<'_>) -> Result<()> {
    let mut tokens = Tokens::new(text);
    let mut tables = HashMap::new();
    while let Some(first) = tokens.next()? {
        if !["CREATE", "INSERT", "REPLACE"]
            .iter()
            .any(|keyword| first.is(keyword))
        {
            skip_statement(&mut tokens, first)?;
            continue;
        }
        // The table's name is the last word before its columns or its values.
        let mut name = String::new();
        let mut token = loop {
            match tokens.next_needed()? {
                token if token.is("VALUES") => break token,
                Token::Word(word) => name = word,
                // A dump with ANSI's quotes has its names as text.
                Token::Text(text) => name = String::from_utf8_lossy(&text).into(),
                Token::Sign(b'.') => {}
                token => break token,
            }
        };
        let name = short_name(&name);
        let known_columns: &mut Option<Vec<String>> = tables.entry(name.clone()).or_default();
        let mut columns = Vec::new();
        if token == Token::Sign(b'(') {
            columns = Vec::from_iter(
                parts(&mut tokens)?
                    .iter()
                    .map(|part| short_name(&String::from_utf8_lossy(part))),
            );
            token = tokens.next_needed()?;
        }
        if first.is("CREATE") {
            *known_columns = Some(columns);
        } else if token.is("VALUES") {
            let usual: &[&str] = if name.ends_with("url") {
                &LINK_COLUMNS
            } else {
                &LOG_COLUMNS
            };
            let columns = Some(columns)
                .filter(|columns| !columns.is_empty())
                .or_else(|| known_columns.clone());
            let table = Table {
                columns: columns
                    .unwrap_or_else(|| usual.iter().map(|name| name.to_string()).collect()),
                name,
            };
            token = Token::Sign(b',');
            while token == Token::Sign(b',') && tokens.next_needed()? == Token::Sign(b'(') {
                let line = tokens.line;
                take(&table, line, parts(&mut tokens)?)?;
                token = tokens.next()?.unwrap_or(Token::Sign(b';'));
            }
            // Skipping the rest of the statement would lose its rows.
            if token != Token::Sign(b';') && !token.is("ON") {
                return Err(refuse_file(Refusal::NotARowOfValues { line: tokens.line }));
            }
        }
        if tables.len() > limits::IMPORT_TABLES {
            return Err(refuse_file(Refusal::TooManyTables {
                limit: limits::IMPORT_TABLES,
            }));
        }
        skip_statement(&mut tokens, token)?;
    }
    Ok(())
}

/// Reads up to the closing bracket. Of each part between commas it keeps the first word or, after a
/// mark such as `_binary`, the text.
fn parts(tokens: &mut Tokens<impl Read>) -> Result<Vec<Vec<u8>>> {
    let mut parts = Vec::new();
    let mut part = None;
    let mut depth = 0;
    loop {
        match tokens.next_needed()? {
            Token::Sign(end @ (b',' | b')')) if depth == 0 => {
                if parts.len() < MOST_COLUMNS {
                    parts.push(part.take().unwrap_or_default());
                }
                if end == b')' {
                    return Ok(parts);
                }
            }
            Token::Sign(b'(') => depth += 1,
            Token::Sign(b')') => depth -= 1,
            token
                if ["_binary", "_utf8", "_utf8mb4", "NULL"]
                    .iter()
                    .any(|word| token.is(word)) => {}
            Token::Word(word) => {
                part.get_or_insert_with(|| from_hexadecimal(&word).unwrap_or(word.into()));
            }
            Token::Text(text) => {
                part.get_or_insert(text);
            }
            Token::Sign(_) => {}
        }
    }
}

fn from_hexadecimal(word: &str) -> Option<Vec<u8>> {
    let pairs = word.strip_prefix("0x")?.as_bytes().chunks(2);
    pairs
        .map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok())
        .collect()
}

fn skip_statement(tokens: &mut Tokens<impl Read>, last: Token) -> Result<()> {
    let mut token = Some(last);
    while token.is_some_and(|token| token != Token::Sign(b';')) {
        token = tokens.next()?;
    }
    Ok(())
}
