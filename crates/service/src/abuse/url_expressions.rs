//! The parts of a URL under which Safe Browsing may list it, in the spelling that it hashes.

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use url::{Host, Url};

/// The protocol counts three labels on from the registrable domain. This covers them for any public suffix of up to three labels, without a list of those.
const MOST_HOST_LABELS: usize = 7;
const MOST_PATH_PREFIXES: usize = 4;
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%');
const NAT64_PREFIX: [u16; 6] = [0x64, 0xff9b, 0, 0, 0, 0];

/// Each joins an end of the host to a start of the path. A URL that is not on the web has none.
pub(super) fn expressions(url: &str) -> Vec<String> {
    let Some(url) = Url::parse(url)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
    else {
        return Vec::new();
    };
    let paths = paths(&url);
    let mut expressions = Vec::new();
    for host in hosts(&url) {
        expressions.extend(paths.iter().map(|path| format!("{host}{path}")));
    }
    expressions.sort_unstable();
    expressions.dedup();
    expressions
}

fn hosts(url: &Url) -> Vec<String> {
    match url.host() {
        Some(Host::Domain(name)) => {
            let labels = Vec::from_iter(name.split('.').filter(|label| !label.is_empty()));
            let lengths = (2..labels.len().min(MOST_HOST_LABELS + 1)).chain([labels.len()]);
            lengths
                .map(|length| labels[labels.len() - length..].join("."))
                .collect()
        }
        Some(Host::Ipv6(address))
            if address.to_ipv4_mapped().is_some()
                || address.segments().starts_with(&NAT64_PREFIX) =>
        {
            let [.., a, b, c, d] = address.octets();
            vec![format!("{a}.{b}.{c}.{d}")]
        }
        address => address.iter().map(ToString::to_string).collect(),
    }
}

fn paths(url: &Url) -> Vec<String> {
    let target = &url[url::Position::BeforePath..url::Position::AfterQuery];
    let target = percent_encode(&unescape_fully(target), ESCAPED).to_string();
    let (path, query) = target.split_at(target.find('?').unwrap_or(target.len()));
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => {
                segments.pop();
            }
            name => segments.push(name),
        }
    }
    let is_folder = matches!(path.rsplit('/').next(), Some("" | "." | ".."));
    let file = if is_folder { None } else { segments.pop() };

    let mut folder = String::from("/");
    let mut paths = vec![folder.clone()];
    for segment in segments {
        folder.push_str(segment);
        folder.push('/');
        if paths.len() < MOST_PATH_PREFIXES {
            paths.push(folder.clone());
        }
    }
    let whole = folder + file.unwrap_or_default();
    paths.push(format!("{whole}{query}"));
    paths.push(whole);
    paths
}

/// It also undoes the escapes that undoing others brings to light, in one pass.
fn unescape_fully(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for byte in text.bytes() {
        bytes.push(byte);
        let mut decoded = [0];
        while let Some([b'%', digits @ ..]) = bytes.last_chunk::<3>()
            && hex::decode_to_slice(digits, &mut decoded).is_ok()
        {
            bytes.truncate(bytes.len() - 3);
            bytes.extend(decoded);
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_has_each_end_of_its_host_with_each_start_of_its_path() {
        assert_eq!(
            expressions("https://A.b.example:8443/1/2.html?x=1#top"),
            [
                "a.b.example/",
                "a.b.example/1/",
                "a.b.example/1/2.html",
                "a.b.example/1/2.html?x=1",
                "b.example/",
                "b.example/1/",
                "b.example/1/2.html",
                "b.example/1/2.html?x=1",
            ]
        );
        assert_eq!(expressions("http://host/1/2/3/4/5/6").len(), 5);
        assert!(expressions("mailto:ada@example.com").is_empty());
    }

    #[test]
    fn another_spelling_hides_nothing() {
        for (url, expression) in [
            ("http://host/%25%32%35", "host/%25"),
            ("http://host/%2525252525252525", "host/%25"),
            ("http://host/%%%25%32%35asd%%", "host/%25%25%25asd%25%25"),
            ("http://host/%2562ad%20%23", "host/bad%20%23"),
            (
                "http://host//a/%252e%252e/b/./c?d//e/../f",
                "host/b/c?d//e/../f",
            ),
            ("http://.evil..example./", "evil.example/"),
            ("http://0xc0.0.513/", "192.0.2.1/"),
            ("http://[::ffff:192.0.2.1]/", "192.0.2.1/"),
            ("http://[64:ff9b::192.0.2.1]/", "192.0.2.1/"),
            ("http://[2001:0db8:0000::1]/", "[2001:db8::1]/"),
            ("http://bücher.example/é", "xn--bcher-kva.example/%C3%A9"),
        ] {
            assert!(
                expressions(url).contains(&expression.into()),
                "{url}: {:?}",
                expressions(url)
            );
        }
    }
}
