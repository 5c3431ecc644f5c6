//! Slips in pasting that would give a valid URL which leads nowhere.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use crate::Refusal;

/// One URL may hold another, as `?next=https://…` and an archive's `/2020/https://…` do.
static SECOND_URL: LazyLock<Regex> = LazyLock::new(|| {
    let after_the_first_word = r"^\S+[\s,;|]*\s(?:https?://|www\.)";
    let within_the_path = r"^[^?#]*(?:[\s,;|]https?://|\swww\.)";
    let glued_to_a_word = r"://.*[^%][^%][a-z0-9]https?://";
    Regex::new(&format!(
        "(?i){after_the_first_word}|{within_the_path}|{glued_to_a_word}"
    ))
    .expect("the pattern is valid")
});

pub(crate) fn refuse_several_urls(text: &str) -> Result<(), Refusal> {
    // Nearly every URL ends here, which keeps the pattern off the path of a large import.
    if text.matches("://").count() < 2 && !text.contains(' ') {
        return Ok(());
    }
    let is_doubled = text
        .split_at_checked(text.len() / 2)
        .is_some_and(|(first, second)| first == second);
    if is_doubled || SECOND_URL.is_match(text) {
        return Err(Refusal::SeveralUrls);
    }
    Ok(())
}

/// `https//example.com` is given a scheme, and so comes here with the host `https`.
pub(crate) fn refuse_scheme_as_host(url: &Url) -> Result<(), Refusal> {
    let host = url.host_str().unwrap_or_default();
    let is_like_a_scheme =
        host.starts_with(['h', 't']) && !host.contains('.') && host.contains("tp");
    if matches!(host, "http" | "https") || (is_like_a_scheme && url.path().starts_with("//")) {
        return Err(Refusal::MistypedScheme);
    }
    Ok(())
}
