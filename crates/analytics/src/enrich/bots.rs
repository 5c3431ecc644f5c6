//! Telling machines from people by their user agent.

use std::sync::LazyLock;

use regex::Regex;

use crate::click::BotReason;

/// Fetchers that draw a card when a link is pasted. The apps' own browsers begin like any browser.
const PREVIEW: &str = r"(?x) preview | unfurl | embed(?:ly|der) | externalhit | ^whatsapp | mastodon/ | pleroma | misskey
    | (?:slack|telegram|twitter|discord|linkedin|pinterest)bot | vkshare | cardyb | ^synapse";

const LIBRARY: &str = r"(?x) curl | wget | python | okhttp | ^java | go-http | axios | ^node | undici | libwww
    | http[-_.\ ]?client | ^ruby | guzzle | postman | headless | phantomjs | selenium | playwright | puppeteer";

const CRAWLER: &str = r"(?x) bots?\b | bot[_/0-9] | crawl | spider | scrap | fetch | monitor | check | scan
    | https?:// | @[a-z][\w-]*\.[a-z]{2}";

/// Phones whose names end like a crawler's.
const HARMLESS: &str = r"cubot";

const BROWSER: &str = r"^(?:mozilla/\d\.\d+ ?\(.+\).+|opera|ucweb|lynx|links|w3m)";

pub(super) fn classify(user_agent: &str) -> Option<BotReason> {
    static RULES: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        [PREVIEW, LIBRARY, CRAWLER, HARMLESS, BROWSER]
            .map(|rule| Regex::new(rule).expect("the rules are tested"))
    });
    let [preview, library, crawler, harmless, browser] = &*RULES;
    let text = user_agent.trim().to_ascii_lowercase();
    match harmless.replace_all(&text, "") {
        text if text.is_empty() => Some(BotReason::NoUserAgent),
        text if preview.is_match(&text) => Some(BotReason::Preview),
        text if library.is_match(&text) => Some(BotReason::Library),
        text if crawler.is_match(&text) || !browser.is_match(&text) => Some(BotReason::Crawler),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_machine_gets_its_reason() {
        for (user_agent, reason) in [
            ("", BotReason::NoUserAgent),
            ("WhatsApp/2.24.1 A", BotReason::Preview),
            ("Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)", BotReason::Preview),
            ("curl/8.5.0", BotReason::Library),
            ("Mozilla/5.0 (compatible; ExampleBot/2.1)", BotReason::Crawler),
            ("some-script/1", BotReason::Crawler),
        ] {
            assert_eq!(classify(user_agent), Some(reason), "{user_agent}");
        }
    }

    #[test]
    fn browsers_inside_apps_and_on_oddly_named_phones_are_people() {
        let webkit = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Mobile Safari/537.36";
        for (device, app) in [("CUBOT X30", ""), ("K", "Instagram 350.0"), ("K", "MicroMessenger/8.0")] {
            assert_eq!(classify(&format!("Mozilla/5.0 (Linux; Android 10; {device}) {webkit} {app}")), None);
        }
    }
}
