//! URLs as people read them, without Punycode and with their letters decoded.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use url::quirks::domain_to_unicode;

use crate::invisible::is_invisible;

/// Escapes in lower case stay, as they would not come back as the same bytes.
static ENCODED_TEXT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?:%[89A-F][0-9A-F])+").expect("the pattern is valid"));

/// The result is the same destination again when it is typed in.
pub fn readable_url(url: &str) -> String {
    let host_start = url.find("://").map_or(0, |index| index + "://".len());
    let (scheme, rest) = url.split_at(host_start);
    let (host, rest) = rest.split_at(rest.find([':', '/', '?', '#']).unwrap_or(rest.len()));
    let decode = |escapes: &Captures<'_>| {
        let is_hidden = |character: char| {
            character.is_whitespace() || character.is_control() || is_invisible(character)
        };
        let text = percent_decode_str(&escapes[0]).decode_utf8().ok();
        text.filter(|text| !text.contains(is_hidden))
            .map_or_else(|| escapes[0].to_owned(), String::from)
    };
    let host = if scheme.starts_with("http") {
        readable_host(host)
    } else {
        host.into()
    };
    format!("{scheme}{host}{}", ENCODED_TEXT.replace_all(rest, decode))
}

pub fn readable_host(host: &str) -> String {
    if !host.contains("xn--") {
        return host.into();
    }
    Some(domain_to_unicode(host))
        .filter(|unicode| !unicode.is_empty())
        .unwrap_or_else(|| host.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Destination, Schemes};

    #[test]
    fn a_readable_url_is_the_same_destination() {
        let cases = [
            (
                "https://xn--bcher-kva.example:8443/gr%C3%B6%C3%9Fe?d=%E2%98%95",
                "https://bücher.example:8443/größe?d=☕",
            ),
            (
                "https://example.com/a%20b%2F?c=%26",
                "https://example.com/a%20b%2F?c=%26",
            ),
            (
                "https://example.com/%c3%b6/%FF/%E2%80%AE/%C2%A0",
                "https://example.com/%c3%b6/%FF/%E2%80%AE/%C2%A0",
            ),
        ];
        for (stored, shown) in cases {
            assert_eq!(readable_url(stored), shown);
            assert_eq!(
                Destination::parse("url", shown, &Schemes::default())
                    .unwrap()
                    .as_str(),
                stored
            );
        }
    }
}
