//! Where a visitor came from.

use std::collections::HashMap;
use std::sync::LazyLock;

use url::{Position, Url};

pub(crate) const SOURCES: [&str; 6] = ["direct", "search", "social", "email", "external", "qr"];

const LONGEST_HOST_BYTES: usize = 253;

/// The referrer's host without `www.`, and the kind of source.
pub(super) fn classify(referrer: &str, is_scan: bool) -> (Option<String>, &'static str) {
    let host = host_of(referrer);
    let source = match &host {
        _ if is_scan => "qr",
        Some(host) => listed_source(host).unwrap_or("external"),
        None => "direct",
    };
    (host, source)
}

/// The referrer without credentials, query and fragment, where tokens and search terms would be.
pub(super) fn page(referrer: &str) -> Option<String> {
    let url = Url::parse(referrer).ok().filter(Url::has_host)?;
    Some(format!(
        "{}://{}",
        url.scheme(),
        &url[Position::BeforeHost..Position::AfterPath]
    ))
}

/// An Android app is its own referrer, with its package name as the host.
pub(super) fn host_of(referrer: &str) -> Option<String> {
    let host = Url::parse(referrer).ok()?.host_str()?.to_ascii_lowercase();
    let host = host
        .strip_prefix("www.")
        .unwrap_or(&host)
        .trim_end_matches('.');
    (1..=LONGEST_HOST_BYTES)
        .contains(&host.len())
        .then(|| host.into())
}

/// The most specific entry of `sources.txt` wins.
fn listed_source(host: &str) -> Option<&'static str> {
    static LIST: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let lines = include_str!("sources.txt")
            .lines()
            .filter(|line| !line.starts_with('#'));
        let sections = lines.filter_map(|line| line.split_once(':'));
        sections
            .flat_map(|(source, hosts)| hosts.split_whitespace().map(move |host| (host, source)))
            .collect()
    });
    let listed = |pattern: &str| LIST.get(pattern).copied();
    let exactly =
        |host: &str| listed(host).or_else(|| listed(&format!("{}.*", without_suffix(host)?)));
    let mut domains = std::iter::successors(Some(host), |domain| Some(domain.split_once('.')?.1));
    exactly(host)
        .or_else(|| exactly(host.strip_prefix("m.")?))
        .or_else(|| listed(&format!("{}.**", host.split_once('.')?.0)))
        .or_else(|| domains.find_map(|domain| exactly(&format!(".{domain}"))))
}

/// `google.co.uk` and `google.de` are both `google`.
fn without_suffix(host: &str) -> Option<&str> {
    let (rest, top_level) = host.rsplit_once('.')?;
    let rest = [".co", ".com"]
        .iter()
        .find_map(|second| rest.strip_suffix(second))
        .unwrap_or(rest);
    (top_level.len() == 2 || top_level == "com").then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_referrer_gets_its_source() {
        for (source, hosts) in [
            (
                "search",
                "www.google.co.uk google.de m.baidu.com www.sogou.com yandex.com.tr cn.bing.com de.search.yahoo.com",
            ),
            (
                "social",
                "t.co l.facebook.com mp.weixin.qq.com m.weibo.cn away.vk.com web.telegram.org news.ycombinator.com",
            ),
            (
                "email",
                "mail.google.com outlook.live.com e.mail.ru wx.mail.qq.com mail.yandex.ru webmail.uni.example",
            ),
            (
                "external",
                "docs.google.com google.evil.example notfacebook.com t.co.example qq.com 192.0.2.1",
            ),
        ] {
            for host in hosts.split(' ') {
                assert_eq!(
                    classify(&format!("https://{host}/a?b"), false).1,
                    source,
                    "{host}"
                );
            }
        }
        assert_eq!(
            classify("android-app://com.google.android.gm/", false).1,
            "email"
        );
    }

    #[test]
    fn the_page_is_kept_without_its_secrets() {
        assert_eq!(
            page("https://me:pw@example.org:8443/a?token=1#b").unwrap(),
            "https://example.org:8443/a"
        );
        assert_eq!(page("not a url"), None);
    }

    #[test]
    fn the_host_is_kept_without_the_rest() {
        assert_eq!(
            classify("HTTPS://user@WWW.Example.org.:8443/a", false),
            (Some("example.org".into()), "external")
        );
        assert_eq!(classify("not a url", false), (None, "direct"));
        assert_eq!(classify("", true), (None, "qr"));
    }
}
