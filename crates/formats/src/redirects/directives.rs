//! The statements that each name one redirect.

use std::sync::LazyLock;

use hoplet_domain::ImportNote;
use regex::Regex;

use crate::RowRejection;
use crate::cells::{is_path, is_url};
use crate::patterns::pattern;
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let named = r#"(?:Redirect(?:Match|Permanent|Temp)?|redirect|RewriteRule|rewrite|redir) +(?:\w+ +)?"?(?:[/^]|\S+ +"?(?:https?:/)?/)"#;
    let entry_of_a_map = r#""?[/~]\S*\s+"?https?://\S+\s*;"#;
    pattern(&format!(
        r"^(?:{named}|{entry_of_a_map}|(?:location .*)?return\s+30\d\s|\[\[redirects\]\])"
    ))
});
static PLAIN_REDIRECT: LazyLock<Regex> = LazyLock::new(|| {
    let from_a_path = r"/[^\s,;/][^\s,;]*|/";
    let rest = r"(?: +\S+=\S+)*\s+(?:https?:/)?/\S*(?:\s+\d{3}!?)?(?: +\S+=\S+)*";
    pattern(&format!(
        r"^(?:(?:{from_a_path}){rest}|https?://\S+ +https?://\S+ +30\d!?)(?:\s+#.*)?$"
    ))
});
static KEY_AND_URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^"?[\w./-]+"?:? +["']?https?://\S+(?:\s+#.*)?$"#));
/// What a server would fill in. nginx's way to pass the query on is taken off before.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$[\w{]|%\{|\{[\w.?]+\}"));

#[derive(Default)]
pub(super) struct Redirect {
    pub line: u64,
    pub source: String,
    pub destination: String,
    pub status: String,
    pub forwards_path: bool,
    pub rejection: Option<RowRejection>,
}

pub(super) fn is_directive(line: &str) -> bool {
    DIRECTIVE.is_match(&line.replace('\t', " "))
}

/// Such as `/cv https://example.com/cv.pdf 302`.
pub(super) fn is_plain_redirect(line: &str) -> bool {
    PLAIN_REDIRECT.is_match(line)
}

/// Such as `cv https://example.com/cv.pdf` in Apache's maps, or the same with a colon in YAML.
pub(super) fn is_key_and_url(line: &str) -> bool {
    KEY_AND_URL.is_match(line)
        && !line
            .split(' ')
            .next()
            .is_some_and(|key| is_url(key) && key.contains('/'))
}

impl Redirect {
    /// The status may be empty, or one of the servers' words for it.
    pub(super) fn new(source: &str, destination: &str, status: &str) -> Self {
        let status = status.trim_end_matches('!').to_ascii_lowercase();
        let status = match status.as_str() {
            "permanent" => "301",
            "temp" | "temporary" | "redirect" => "302",
            "seeother" => "303",
            other => other,
        };
        let mut redirect = Self {
            source: source.into(),
            destination: destination.into(),
            status: status.into(),
            ..Self::default()
        };
        if !status.is_empty() && !status.starts_with("30") {
            redirect.rejection = Some(RowRejection::Skipped(ImportNote::NotARedirect));
        }
        redirect
    }

    /// Reads one of Apache's, nginx's or Caddy's statements. `None` if it is about something else.
    pub(super) fn of_directive(words: &[&str]) -> Option<Self> {
        let (name, arguments) = words.split_first()?;
        let of_prefix = |path, url, status| Self {
            forwards_path: true,
            ..Self::new(path, url, status)
        };
        let redirect = match (name.to_ascii_lowercase().as_str(), arguments) {
            ("redirect", [path, url]) if is_path(path) => of_prefix(path, url, ""),
            ("redirect", [status, path]) => Self::new(path, "", status),
            ("redirect", [status, path, url]) => of_prefix(path, url, status),
            ("redirectpermanent", [path, url]) => of_prefix(path, url, "301"),
            ("redirecttemp", [path, url]) => of_prefix(path, url, "302"),
            ("redirectmatch", [regex, url]) | ("rewrite", [regex, url])
                if is_url(url) || *name != "rewrite" =>
            {
                Self::of_regex(regex, url, "")
            }
            ("redirectmatch", [status, regex, url]) | ("rewrite", [regex, url, status]) => {
                Self::of_regex(regex, url, status)
            }
            ("rewriterule", [regex, url, flags @ ..]) => {
                Self::of_regex(regex, url, &status_in_flags(url, &flags.concat()))
            }
            ("redir", [path, url, status @ ..]) if is_path(path) && status.len() < 2 => {
                Self::new(path, url, &status.concat())
            }
            ("redir", _) => Self::new(&arguments.join(" "), "", "").refused(ImportNote::Pattern),
            _ => return None,
        };
        Some(redirect.without_variables())
    }

    /// Reads a line of a map, or of Netlify's `_redirects`. `None` if it is neither.
    pub(super) fn of_plain_line(words: &[&str]) -> Option<Self> {
        let (source, arguments) = words.split_first()?;
        let place = arguments
            .iter()
            .position(|word| is_path(word) || word.contains("://"))?;
        let is_address = source.starts_with(['/', '~']) || source.contains("://");
        if !is_address && (arguments.len() > 1 || is_path(arguments[place])) {
            return None;
        }
        let status = arguments.get(place + 1).filter(|word| !word.contains('='));
        let status = status.copied().unwrap_or_default();
        let redirect = match source.strip_prefix('~') {
            Some(regex) => Self::of_regex(regex.trim_start_matches('*'), arguments[place], status),
            None => Self::new(
                source.trim_end_matches(':').trim_matches('"'),
                arguments[place],
                status,
            ),
        };
        if arguments.len() > 1 + usize::from(!status.is_empty()) {
            return Some(redirect.refused(ImportNote::Conditional));
        }
        Some(redirect)
    }

    /// Most such expressions match just one path, with or without a slash at its end.
    pub(super) fn of_regex(regex: &str, destination: &str, status: &str) -> Self {
        let path = regex
            .trim_start_matches("(?i)")
            .trim_start_matches('^')
            .trim_end_matches('$')
            .replace("\\/", "/");
        let path = path
            .trim_start_matches("/?")
            .trim_start_matches('/')
            .trim_end_matches("/?");
        let (literal, rest) = match path.strip_suffix("/(.*)").or(path.strip_suffix("/(.+)")) {
            Some(literal) => (literal, "/*"),
            None => (path, ""),
        };
        let literal = literal.replace("\\.", ".").replace("\\-", "-");
        if literal.contains(['\\', '(', '[', '*', '+', '?', '|', '{']) {
            return Self::new(regex, destination, status).refused(ImportNote::Pattern);
        }
        Self::new(&format!("/{literal}{rest}"), destination, status)
    }

    pub(super) fn without_variables(mut self) -> Self {
        // A link passes the query on by itself, and a lone `?` only tells the server not to.
        self.destination = self
            .destination
            .trim_end_matches("$is_args$args")
            .trim_end_matches('?')
            .into();
        let repeats_the_rest = self.source.ends_with("/*");
        let fixed = self
            .destination
            .strip_suffix("/$1")
            .filter(|_| repeats_the_rest);
        if VARIABLE.is_match(fixed.unwrap_or(&self.destination)) {
            return self.refused(ImportNote::Pattern);
        }
        self
    }

    pub(super) fn refused(mut self, reason: ImportNote) -> Self {
        self.rejection.get_or_insert(RowRejection::Refused(reason));
        self
    }
}

/// Without the flag `R`, Apache redirects only to another site.
fn status_in_flags(url: &str, flags: &str) -> String {
    let flags = flags.trim_matches(['[', ']']).to_ascii_lowercase();
    for flag in flags.split(',') {
        match flag.split_once('=').unwrap_or((flag, "302")) {
            ("r" | "redirect", status) => return status.into(),
            ("p" | "proxy" | "f" | "g", _) => return "200".into(),
            _ => {}
        }
    }
    if url.contains("://") { "302" } else { "200" }.into()
}
