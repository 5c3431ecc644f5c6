//! Reading a list line by line, with what the lines before mean for the next.

use std::sync::LazyLock;

use hoplet_domain::ImportNote;
use regex::Regex;

use super::directives::Redirect;
use crate::RowRejection;
use crate::patterns::pattern;
/// A word, a text in quotes, or a sign that ends one of nginx's statements.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""[^"]*"(?:[\s;]|$)|'[^']*'(?:[\s;]|$)|\S+"#));

#[derive(Default)]
pub(super) struct Parser {
    /// The blocks that are open in a file of nginx, Caddy or Apache, the outermost first.
    blocks: Vec<Block>,
    /// Apache's `RewriteCond` stood before the next rule.
    has_condition: bool,
    /// The `[[redirects]]` of a `netlify.toml` that is being read.
    section: Option<Redirect>,
    is_toml: bool,
}

enum Block {
    /// It holds the modifier, which may be empty, and the path or expression.
    Location(String, String),
    Condition,
    Other,
}

/// A file with more is no list of redirects, and must not take memory for each line.
const DEEPEST_BLOCK: usize = 32;

impl Parser {
    pub(super) fn read_line(&mut self, number: u64, line: &str) -> Vec<Redirect> {
        if line.starts_with('[') || self.is_toml {
            self.is_toml = true;
            return self.read_toml_line(number, line).into_iter().collect();
        }
        if line.starts_with('<') {
            self.read_apache_section(&line.to_ascii_lowercase());
            return Vec::new();
        }

        let mut redirects = Vec::new();
        let mut words = Vec::new();
        for token in TOKEN
            .find_iter(line)
            .map(|token| token.as_str().trim_end())
            .take_while(|token| !token.starts_with('#'))
        {
            match token {
                "{" => self.open_block(&std::mem::take(&mut words)),
                "}" => {
                    self.blocks.pop();
                }
                _ if token.ends_with(';') || token.ends_with(";}") => {
                    words.push(unquoted(token.trim_end_matches('}').trim_end_matches(';')));
                    words.retain(|word| !word.is_empty());
                    redirects.extend(self.read_statement(&std::mem::take(&mut words), true));
                    if token.ends_with('}') {
                        self.blocks.pop();
                    }
                }
                _ if token.ends_with('{') => {
                    words.push(unquoted(token.trim_end_matches('{')));
                    self.open_block(&std::mem::take(&mut words));
                }
                _ => words.push(unquoted(token)),
            }
        }
        redirects.extend(self.read_statement(&words, false));
        for redirect in &mut redirects {
            redirect.line = number;
        }
        redirects
    }

    pub(super) fn finish(self) -> Option<Redirect> {
        self.section
    }

    fn open_block(&mut self, words: &[&str]) {
        let block = match words {
            ["location", path] => Block::Location(String::new(), path.to_string()),
            ["location", modifier, path] => Block::Location(modifier.to_string(), path.to_string()),
            [name, ..] if name.starts_with("if") || name.starts_with("handle") => Block::Condition,
            _ => Block::Other,
        };
        if self.blocks.len() < DEEPEST_BLOCK {
            self.blocks.push(block);
        }
    }

    fn read_apache_section(&mut self, line: &str) {
        if line.starts_with("</") {
            self.blocks.pop();
        } else if ["<if ", "<else", "<location", "<files"]
            .iter()
            .any(|name| line.starts_with(name))
        {
            self.open_block(&["if"]);
        } else {
            self.open_block(&[]);
        }
    }

    /// Only nginx ends a statement with a semicolon, and only there a plain line has variables.
    fn read_statement(&mut self, words: &[&str], has_semicolon: bool) -> Option<Redirect> {
        let name = words.first()?.to_ascii_lowercase();
        let mut is_conditional = self
            .blocks
            .iter()
            .any(|block| matches!(block, Block::Condition));
        match name.as_str() {
            "rewritecond" => {
                self.has_condition = true;
                return None;
            }
            "rewriterule" => is_conditional |= std::mem::take(&mut self.has_condition),
            _ => {}
        }

        let redirect = match words {
            ["return", status, url] if status.starts_with("30") => self.of_location(url, status),
            ["return", url] if url.contains("://") => self.of_location(url, "302"),
            _ if has_semicolon && !name.starts_with(['/', '~']) && !name.contains("://") => {
                Redirect::of_directive(words)?
            }
            _ if has_semicolon => Redirect::of_plain_line(words)?.without_variables(),
            _ => Redirect::of_directive(words).or_else(|| self.of_unknown_line(words))?,
        };
        Some(if is_conditional {
            redirect.refused(ImportNote::Conditional)
        } else {
            redirect
        })
    }

    /// A server's other settings pass in silence. A line with a URL or a path does not.
    fn of_unknown_line(&self, words: &[&str]) -> Option<Redirect> {
        let is_setting = !self.blocks.is_empty()
            || ["ErrorDocument", "ServerName", "ProxyPass"].contains(&words[0]);
        let redirect = if is_setting {
            None
        } else {
            Redirect::of_plain_line(words)
        };
        let may_be_meant =
            words[0].starts_with('/') || words.iter().any(|word| word.contains("://"));
        redirect.or_else(|| may_be_meant.then(|| Redirect::new(&words.join(" "), "", "none")))
    }

    fn of_location(&self, url: &str, status: &str) -> Redirect {
        let location = self.blocks.iter().rev().find_map(|block| match block {
            Block::Location(modifier, path) => Some((modifier, path)),
            _ => None,
        });
        let redirect = match location {
            Some((modifier, regex)) if modifier.starts_with('~') => {
                Redirect::of_regex(regex, url, status)
            }
            Some((_, path)) => Redirect::new(path.trim_start_matches('='), url, status),
            None => Redirect::new("/*", url, status),
        };
        redirect.without_variables()
    }

    /// Returns the section that this line ends.
    fn read_toml_line(&mut self, number: u64, line: &str) -> Option<Redirect> {
        let Some(section) = self
            .section
            .as_mut()
            .filter(|_| !line.starts_with('[') || line.starts_with("[redirects."))
        else {
            let next = line.starts_with("[[redirects]]").then(|| Redirect {
                line: number,
                ..Redirect::default()
            });
            return std::mem::replace(&mut self.section, next);
        };
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let value = TOKEN
            .find(value)
            .map_or("", |token| unquoted(token.as_str().trim_end()));
        match key.trim() {
            "from" => section.source = value.into(),
            "to" => section.destination = value.into(),
            "status" => {
                let Redirect {
                    status, rejection, ..
                } = Redirect::new("", "", value);
                section.status = status;
                section.rejection = section.rejection.take().or(rejection);
            }
            key if key.is_empty() || key == "force" || key.starts_with('#') => {}
            _ => {
                section
                    .rejection
                    .get_or_insert(RowRejection::Refused(ImportNote::Conditional));
            }
        }
        None
    }
}

fn unquoted(token: &str) -> &str {
    let inner = |quote| token.strip_prefix(quote)?.strip_suffix(quote);
    inner('"').or_else(|| inner('\'')).unwrap_or(token)
}
