//! Device, operating system and browser, from the user agent and the client hints.

use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;
use ua_parser::{Extractor, Regexes};

use super::bots::compile;

/// The matcher wants a list of devices, which the file leaves out.
const UAP_RULES: &str = concat!(
    include_str!("../../../data/uap-core/regexes.yaml"),
    "\ndevice_parsers: []\n"
);

/// Browsers that pose as Chrome in their user agent, with uap-core's name for each.
const BRANDS: [(&str, &str); 8] = [
    ("Brave", "Brave"),
    ("DuckDuckGo", "DuckDuckGo"),
    ("Microsoft Edge", "Edge"),
    ("Opera", "Opera"),
    ("Samsung Internet", "Samsung Internet"),
    ("Vivaldi", "Vivaldi"),
    ("Whale", "Whale"),
    ("YaBrowser", "Yandex Browser"),
];

/// The first that matches the user agent in lower case wins.
const DEVICE_RULES: [(&str, &str); 6] = [
    ("console", r"playstation|xbox|nintendo"),
    (
        "tv",
        r"\btv\b|(?:smart|apple|google|hbb)-?tv|roku|crkey|web0s|bravia|; aft[a-z]",
    ),
    (
        "tablet",
        r"ipad|kindle|silk/|playbook|tablet[;)]|; sm-[tx]\d",
    ),
    (
        "mobile",
        r"mobi|iphone|ipod|phone|opera mini|blackberry|midp|symbian|kaios",
    ),
    // Android's browsers leave out "Mobile" on a tablet.
    ("tablet", r"android"),
    ("desktop", r"windows|macintosh|x11|cros |linux"),
];

/// Browsers and systems have uap-core's family names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Client {
    pub device: Option<&'static str>,
    pub os: Option<Arc<str>>,
    pub browser: Option<Arc<str>>,
}

#[derive(Default)]
pub(super) struct Hints<'a> {
    pub brands: &'a str,
    pub platform: &'a str,
    pub mobile: &'a str,
}

impl Client {
    pub(super) fn parse(user_agent: &str, hints: &Hints<'_>) -> Self {
        // The parser is built at the first click, so that it slows neither the start nor any
        // command.
        static UAP: LazyLock<Extractor<'static>> = LazyLock::new(|| {
            let rules = yaml_serde::from_str::<Regexes>(UAP_RULES);
            rules
                .ok()
                .and_then(|rules| rules.try_into().ok())
                .expect("the rules are tested")
        });
        let browser = UAP.ua.extract(user_agent).map(|browser| browser.family);
        let os = UAP.os.extract(user_agent).map(|system| system.os);

        let brand = BRANDS
            .iter()
            .find(|(brand, _)| hints.brands.contains(&format!("\"{brand}")));
        let browser = match (browser.as_deref(), brand) {
            (Some("Chrome" | "Chrome Mobile" | "Chromium") | None, Some((_, name))) => Some(*name),
            (browser, _) => browser,
        };
        let os = match (hints.platform.trim_matches('"'), os.as_deref()) {
            // A user agent names a distribution or a device's own system more exactly than the
            // hint.
            ("Android", Some("Linux") | None) => Some("Android"),
            (platform @ ("Windows" | "Chrome OS" | "iOS"), _) | (platform @ "Linux", None) => {
                Some(platform)
            }
            ("macOS", _) => Some("Mac OS X"),
            (_, os) => os,
        };
        let device = match (hints.mobile, device(user_agent)) {
            ("?1", Some("desktop") | None) => Some("mobile"),
            // Large Android tablets ask for the desktop site.
            (_, Some("desktop")) if os == Some("Android") => Some("tablet"),
            (_, device) => device,
        };
        let known = |family: Option<&str>| {
            family
                .filter(|family| !matches!(*family, "" | "Other"))
                .map(Arc::from)
        };
        Self {
            device,
            os: known(os),
            browser: known(browser),
        }
    }
}

fn device(user_agent: &str) -> Option<&'static str> {
    static RULES: LazyLock<[(&str, Regex); 6]> =
        LazyLock::new(|| DEVICE_RULES.map(|(device, rule)| (device, compile(rule))));
    let text = user_agent.as_bytes().to_ascii_lowercase();
    RULES
        .iter()
        .find(|(_, rule)| rule.is_match(&text))
        .map(|(device, _)| *device)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(platform: &str, rest: &str, hints: &Hints<'_>) -> String {
        let client = Client::parse(
            &format!("Mozilla/5.0 ({platform}) AppleWebKit/537.36 (KHTML, like Gecko) {rest}"),
            hints,
        );
        [
            client.device,
            client.os.as_deref(),
            client.browser.as_deref(),
        ]
        .map(|part| part.unwrap_or("?"))
        .join(", ")
    }

    #[test]
    fn the_user_agent_tells_device_system_and_browser() {
        for (platform, rest, expected) in [
            (
                "Windows NT 10.0; Win64; x64",
                "Chrome/140.0.0.0 Safari/537.36 Edg/140.0.0.0",
                "desktop, Windows, Edge",
            ),
            (
                "Linux; Android 10; K",
                "Chrome/140.0.0.0 Mobile Safari/537.36",
                "mobile, Android, Chrome Mobile",
            ),
            (
                "Linux; Android 10; K",
                "Chrome/140.0.0.0 Safari/537.36",
                "tablet, Android, Chrome",
            ),
            (
                "iPad; CPU OS 17_5 like Mac OS X",
                "Version/17.5 Mobile/15E148 Safari/604.1",
                "tablet, iOS, Mobile Safari",
            ),
            (
                "SMART-TV; Linux; Tizen 7.0",
                "SamsungBrowser/5.0 TV Safari/537.36",
                "tv, Tizen, Samsung Internet",
            ),
            ("Unheard Of", "", "?, ?, ?"),
        ] {
            assert_eq!(parse(platform, rest, &Hints::default()), expected);
        }
    }

    #[test]
    fn hints_see_through_a_user_agent_that_poses() {
        let hints = Hints {
            brands: r#""Not;A=Brand";v="99", "Brave";v="140""#,
            platform: r#""Android""#,
            mobile: "?0",
        };
        assert_eq!(
            parse(
                "X11; Linux x86_64",
                "Chrome/140.0.0.0 Safari/537.36",
                &hints
            ),
            "tablet, Android, Brave"
        );
    }
}
