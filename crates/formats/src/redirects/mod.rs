//! Servers' lists of redirects: those of Netlify, Cloudflare, Apache, nginx, Caddy and HAProxy.

mod directives;
mod parser;

use std::io::{BufRead, BufReader, Read};

use hoplet_domain::Refusal;

use self::directives::Redirect;
use self::parser::Parser;
use crate::columns::{Layout, Mapping};
use crate::record::Record;
use crate::text::{BoundedRows, Progress, not_utf8};
use crate::{Result, refuse_file};

/// `start` is the beginning of the file.
pub(crate) fn is_list(start: &str) -> bool {
    let lines = start
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<_> = lines.take(SAMPLE_LINES).collect();
    // A table would have a header, or more columns.
    let starts_with_redirect = lines
        .first()
        .is_some_and(|line| directives::is_plain_redirect(line));
    starts_with_redirect
        || lines.iter().any(|line| directives::is_directive(line))
        || (!lines.is_empty() && lines.iter().all(|line| directives::is_key_and_url(line)))
}

/// A server's file may have much else before its first redirect.
const SAMPLE_LINES: usize = 500;

pub(crate) fn read(text: impl Read, take: &mut dyn FnMut(Record<'_>) -> Result<()>) -> Result<()> {
    let headings = ["shortUrl", "url", "redirectStatus"].map(String::from);
    let mapping = Mapping::new(Layout::Redirects, headings.into(), &[]);
    let mut take_redirect = |redirect: Redirect| {
        let cells = vec![redirect.source, redirect.destination, redirect.status];
        take(Record {
            forwards_path: redirect.forwards_path,
            rejection: redirect.rejection,
            ..Record::new(redirect.line, &mapping, cells)
        })
    };

    let progress = Progress::default();
    let mut parser = Parser::default();
    let mut number = 1;
    for line in BufReader::new(BoundedRows(text, &progress)).split(b'\n') {
        let line = line.map_err(|error| {
            refuse_file(Refusal::LineUnreadable {
                line: number,
                cause: error.to_string(),
            })
        })?;
        let line = String::from_utf8(line).map_err(|_| not_utf8(number))?;
        progress.end_row();
        // Old Macs end a line with a carriage return alone.
        for line in line.trim_end_matches('\r').split('\r') {
            for redirect in parser.read_line(number, line.trim()) {
                take_redirect(redirect)?;
            }
            number += 1;
        }
    }
    parser.finish().map_or(Ok(()), take_redirect)
}
