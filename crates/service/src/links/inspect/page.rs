//! What one destination answers.

use hoplet_domain::{Refusal, limits};
use html5gum::{DefaultEmitter, Token, Tokenizer};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;

use crate::kernel::{FetchError, Fetcher};

pub(super) enum FetchOutcome {
    /// This includes the cases that cannot be told: many sites turn machines away, and some
    /// addresses may not be asked.
    Fine {
        title: Option<String>,
    },
    Failing(String),
    /// Its site had used up its time.
    NotAsked,
}

pub(super) async fn fetch_page(fetcher: &Fetcher, url: &str, wants_title: bool) -> FetchOutcome {
    let response = match async {
        fetcher
            .get(url.parse().map_err(|_| Refusal::NotAWebUrl)?)
            .await
    }
    .await
    {
        Ok(response) => response,
        Err(FetchError::Refused(_)) => return FetchOutcome::Fine { title: None },
        Err(failure) => return FetchOutcome::Failing(failure.to_string()),
    };
    let is_html = response
        .headers()
        .get(CONTENT_TYPE)
        .and_then(|kind| kind.to_str().ok())
        .is_some_and(|kind| kind.to_ascii_lowercase().contains("html"));
    match response.status() {
        status if status.is_server_error() || matches!(status.as_u16(), 404 | 410) => {
            FetchOutcome::Failing(format!("answers {status}"))
        }
        status if status.is_success() && is_html && wants_title => FetchOutcome::Fine {
            title: title_in(&start_of(response).await),
        },
        _ => FetchOutcome::Fine { title: None },
    }
}

async fn start_of(mut response: Response) -> Vec<u8> {
    let mut start = Vec::new();
    while start.len() < limits::FETCH_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        start.extend_from_slice(&chunk);
    }
    start
}

/// None if it is not UTF-8, rather than a garbled one.
fn title_in(html: &[u8]) -> Option<String> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let is_start = |token: &Token, names: &[&[u8]]| matches!(token, Token::StartTag(tag) if names.contains(&tag.name.as_slice()));
    let mut tokens = Tokenizer::new_with_emitter(html, emitter)
        .flatten()
        .filter(|token| !matches!(token, Token::Error(_)));
    // A drawing has titles of its own.
    tokens
        .find(|token| is_start(token, &[b"title", b"svg"]))
        .filter(|token| is_start(token, &[b"title"]))?;
    let (Token::String(text), Token::EndTag(_)) = (tokens.next()?, tokens.next()?) else {
        return None;
    };
    let words = str::from_utf8(&text)
        .ok()?
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let title: String = words
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(limits::TITLE_CHARS)
        .collect();
    Some(title).filter(|title| !title.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_is_read_as_a_browser_would() {
        for (html, title) in [
            (
                &b"\xEF\xBB\xBF<TITLE lang=de>\n Tee &amp; <b>Gr&ouml;&#223;e\t</TITLE>"[..],
                Some("Tee & <b>Größe"),
            ),
            (
                b"<!-- <title>no</title> --><script>'<title>no</title>'</script><title>yes</title>",
                Some("yes"),
            ),
            (b"<body><svg><title>icon</title></svg>", None),
            (b"<title>Gr\xF6\xDFe</title>", None),
            (b"<title> </title>", None),
            (b"<title>cut of", None),
        ] {
            assert_eq!(title_in(html).as_deref(), title);
        }
    }
}
