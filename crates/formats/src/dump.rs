//! The rows of the tables in an SQL dump.

use std::collections::HashMap;
use std::io::Read;

use hoplet_domain::{Refusal, limits};

use crate::columns::short_name;
use crate::sql::{SqlDialect, Token, Tokens};
use crate::{Result, refuse_file};
/// YOURLS's tables are known even in a dump that has only their rows.
const YOURLS_LINK_COLUMNS: [&str; 6] = ["keyword", "url", "title", "timestamp", "ip", "clicks"];
const YOURLS_LOG_COLUMNS: [&str; 7] = [
    "click_id",
    "click_time",
    "shorturl",
    "referrer",
    "user_agent",
    "ip_address",
    "country_code",
];
/// More than any table of links has.
const MOST_COLUMNS: usize = 128;
/// In `CREATE TABLE`, a line that starts with one of these is no column.
const CONSTRAINTS: [&str; 9] = [
    "PRIMARY",
    "KEY",
    "UNIQUE",
    "INDEX",
    "CONSTRAINT",
    "FOREIGN",
    "FULLTEXT",
    "SPATIAL",
    "CHECK",
];

pub(crate) struct Table {
    pub name: String,
    /// They are empty texts if the dump does not name them.
    pub columns: Vec<String>,
}

/// It gets the table, the line and the values of each row. A NULL is empty.
pub(crate) type RowSink<'a> = &'a mut dyn FnMut(&Table, u64, Vec<Vec<u8>>) -> Result<()>;

impl Table {
    pub(crate) fn place(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|known| known.eq_ignore_ascii_case(column))
    }

    fn name_unknown_columns(&mut self, count: usize) {
        let usual: &[&str] = match count {
            _ if !self.columns.is_empty() => return,
            ..=6 if self.name.ends_with("url") => &YOURLS_LINK_COLUMNS,
            7 if self.name.ends_with("log") => &YOURLS_LOG_COLUMNS,
            _ => &[""; MOST_COLUMNS][..count],
        };
        self.columns = usual.iter().map(|name| name.to_string()).collect();
    }
}

pub(crate) fn is_statement(line: &str) -> bool {
    let starts = |start: &str| {
        line.trim_start()
            .get(..start.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(start))
    };
    [
        "INSERT INTO ",
        "INSERT IGNORE INTO ",
        "REPLACE INTO ",
        "CREATE TABLE ",
    ]
    .into_iter()
    .any(starts)
        || (starts("COPY ") && line.contains(" FROM stdin;"))
}

pub(crate) fn read(text: impl Read, dialect: SqlDialect, take: RowSink<'_>) -> Result<()> {
    let mut tokens = Tokens::new(text, dialect);
    let mut created_tables: HashMap<String, Vec<String>> = HashMap::new();
    while let Some(first) = tokens.next()? {
        if !["CREATE", "INSERT", "REPLACE", "COPY"]
            .iter()
            .any(|keyword| first.is(keyword))
        {
            skip_statement(&mut tokens, first)?;
            continue;
        }
        let (mut table, mut token) = read_table(&mut tokens, first.is("CREATE"))?;
        let known_columns = created_tables.entry(table.name.clone()).or_default();
        if first.is("CREATE") {
            // An index on the table comes later, and must not replace its columns.
            if known_columns.is_empty() {
                *known_columns = table.columns;
            }
        } else {
            if table.columns.is_empty() {
                table.columns.clone_from(known_columns);
            }
            if first.is("COPY") {
                skip_statement(&mut tokens, token)?;
                read_copied_rows(&mut tokens, &table, take)?;
                token = Token::Sign(b';');
            } else if token.is("VALUES") {
                token = read_rows(&mut tokens, &mut table, take)?;
            }
        }
        if created_tables.len() > limits::IMPORT_TABLES {
            return Err(refuse_file(Refusal::TooManyTables {
                limit: limits::IMPORT_TABLES,
            }));
        }
        skip_statement(&mut tokens, token)?;
    }
    Ok(())
}

/// Reads the table's name and any list of columns, and also returns the token after them.
fn read_table(tokens: &mut Tokens<impl Read>, is_definition: bool) -> Result<(Table, Token)> {
    // The table's name is the last word before its columns or its values.
    let mut name = String::new();
    let mut token = loop {
        match tokens.next_needed()? {
            token if token.is("VALUES") => break token,
            Token::Word(word) | Token::Name(word) => name = word,
            // MySQL's dump with ANSI's quotes has its names as text.
            Token::Text(text) => name = String::from_utf8_lossy(&text).into(),
            Token::Sign(b'.') => {}
            token => break token,
        }
    };
    let mut columns = Vec::new();
    if token == Token::Sign(b'(') {
        for part in parts(tokens)? {
            // PostgreSQL leaves the name `key` without quotes, but in lower case.
            let is_constraint = |word: &str| {
                is_definition
                    && CONSTRAINTS.contains(&word.to_uppercase().as_str())
                    && word != "key"
            };
            match part.into_iter().next() {
                Some(Token::Word(word)) if is_constraint(&word) => {}
                first => columns.push(short_name(&String::from_utf8_lossy(&value_of(
                    first.into_iter().collect(),
                )))),
            }
        }
        token = tokens.next_needed()?;
    }
    Ok((
        Table {
            name: short_name(&name),
            columns,
        },
        token,
    ))
}

/// Returns the token after the last row.
fn read_rows(
    tokens: &mut Tokens<impl Read>,
    table: &mut Table,
    take: RowSink<'_>,
) -> Result<Token> {
    let mut token = Token::Sign(b',');
    while token == Token::Sign(b',') && tokens.next_needed()? == Token::Sign(b'(') {
        let line = tokens.line;
        let values: Vec<_> = parts(tokens)?.into_iter().map(value_of).collect();
        table.name_unknown_columns(values.len());
        take(table, line, values)?;
        token = tokens.next()?.unwrap_or(Token::Sign(b';'));
    }
    // Skipping the rest of the statement would lose its rows.
    if token != Token::Sign(b';') && !token.is("ON") {
        return Err(refuse_file(Refusal::NotARowOfValues { line: tokens.line }));
    }
    Ok(token)
}

fn read_copied_rows(
    tokens: &mut Tokens<impl Read>,
    table: &Table,
    take: RowSink<'_>,
) -> Result<()> {
    tokens.skip_line()?;
    while let Some(values) = tokens.copied_row()? {
        take(table, tokens.line - 1, values)?;
    }
    Ok(())
}

/// Reads up to the closing bracket, and keeps the first two words or texts of each part between commas.
fn parts(tokens: &mut Tokens<impl Read>) -> Result<Vec<Vec<Token>>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    let mut depth = 0;
    loop {
        match tokens.next_needed()? {
            Token::Sign(end @ (b',' | b')')) if depth == 0 => {
                if parts.len() < MOST_COLUMNS {
                    parts.push(std::mem::take(&mut part));
                }
                if end == b')' {
                    return Ok(parts);
                }
            }
            Token::Sign(b'(') => depth += 1,
            Token::Sign(b')') => depth -= 1,
            Token::Sign(_) => {}
            token => {
                if part.len() < 2 {
                    part.push(token);
                }
            }
        }
    }
}

/// A word before a text or a number in hexadecimal, such as `_binary`, only tells its type.
fn value_of(part: Vec<Token>) -> Vec<u8> {
    let mut value = Vec::new();
    for token in part {
        match token {
            Token::Text(text) => return text,
            Token::Name(name) => return name.into(),
            Token::Word(word) => match from_hexadecimal(&word) {
                Some(bytes) => return bytes,
                None if value.is_empty() && !word.eq_ignore_ascii_case("NULL") => {
                    value = word.into()
                }
                None => {}
            },
            Token::Sign(_) => {}
        }
    }
    value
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
