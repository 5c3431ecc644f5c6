//! Lists of hosts and URLs: the operator's own, and those that others publish.

use std::hash::BuildHasher;
use std::net::IpAddr;
use std::str::FromStr;

use foldhash::HashSet;
use foldhash::quality::RandomState;
use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::{Refusal, canonical_host};

/// A host stands for its subdomains too. Only seeded 64-bit hashes are kept, so that a million
/// entries take 19 MB and a look-up takes no longer than among ten.
#[derive(Clone, Debug, Default)]
pub struct UrlList {
    hasher: RandomState,
    hosts: HashSet<u64>,
    pages: HashSet<u64>,
}

/// What reading a file of threats gave.
pub struct ThreatFile {
    pub list: UrlList,
    /// The numbers of the lines that were not understood.
    pub skipped_lines: Vec<usize>,
}

impl UrlList {
    pub fn len(&self) -> usize {
        self.hosts.len() + self.pages.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `host` is as [`parse_listed_host`] gives it.
    pub fn add_host(&mut self, host: &str) {
        self.hosts.insert(self.hasher.hash_one(host));
    }

    pub fn contains(&self, url: &Url) -> bool {
        let Some(host) = host_of(url).filter(|_| !self.is_empty()) else {
            return false;
        };
        let mut domains = std::iter::successors(Some(host.as_str()), |domain| {
            Some(domain.split_once('.')?.1)
        });
        // A listed page without a query stays listed when one is added.
        let is_listed_page = |query| self.pages.contains(&self.page_hash(&host, url, query));
        domains.any(|domain| self.hosts.contains(&self.hasher.hash_one(domain)))
            || (!self.pages.is_empty() && [None, url.query()].into_iter().any(is_listed_page))
    }

    /// Takes lines of any mix of: a host, a hosts file's entry, a URL, a row of URLhaus's CSV.
    pub fn read_threats(text: &str) -> ThreatFile {
        let mut list = Self::default();
        let mut skipped_lines = Vec::new();
        let lines = text
            .trim_start_matches('\u{FEFF}')
            .lines()
            .flat_map(|line| line.split('\r'));
        // It is rewound for each row, as a quote that is not closed must not swallow the next.
        let mut rows = [b',', b';', b'\t'].map(|delimiter| {
            (
                delimiter,
                csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            )
        });
        for (number, line) in (1..).zip(lines.map(str::trim)) {
            let is_understood = match line.split('#').next().unwrap_or_default().split_once("://") {
                _ if line.is_empty() || line.starts_with(['#', '!', ';']) => true,
                Some((before, _)) => {
                    // A comma may be part of a URL that stands alone, or end the first column, so
                    // both are listed.
                    let is_first = before.bytes().all(|byte| byte.is_ascii_alphabetic());
                    let whole = is_first
                        && line
                            .split_whitespace()
                            .next()
                            .is_some_and(|url| list.add_page(url));
                    let delimiter = line.bytes().find(|byte| b",;\t".contains(byte));
                    let reader = rows.iter_mut().find(|(known, _)| Some(*known) == delimiter);
                    let field = reader
                        .map_or(Some(line.trim_matches('"').into()), |(_, reader)| {
                            first_url(reader, line)
                        });
                    field
                        .filter(|url| !url.contains(" #"))
                        .is_some_and(|url| list.add_page(&url))
                        || whole
                }
                None => {
                    line.split([',', ';', '\t'])
                        .any(|name| name.trim_matches('"') == "url")
                        || list.add_hosts_line(line)
                }
            };
            skipped_lines.extend((!is_understood).then_some(number));
        }
        ThreatFile {
            list,
            skipped_lines,
        }
    }

    fn add_hosts_line(&mut self, line: &str) -> bool {
        let mut words = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split_whitespace();
        let first = words.next().unwrap_or_default();
        let is_address = |word: &str| {
            word.split('%')
                .next()
                .unwrap_or(word)
                .parse::<IpAddr>()
                .is_ok()
        };
        let hosts = match words.clone().next() {
            None => vec![first],
            // A hosts file begins with the machine's own names.
            Some(_) if is_address(first) => words
                .filter(|name| {
                    name.contains('.') && !is_address(name) && *name != "localhost.localdomain"
                })
                .collect(),
            Some(_) => return false,
        };
        let mut add = |name| {
            parse_listed_host(name)
                .ok()
                .filter(|host| host.contains(['.', ':']))
                .map(|host| self.add_host(&host))
        };
        hosts.into_iter().filter(|name| add(name).is_none()).count() == 0
    }

    fn add_page(&mut self, text: &str) -> bool {
        let Some((host, url)) = Url::parse(text)
            .ok()
            .and_then(|url| Some((host_of(&url)?, url)))
        else {
            return false;
        };
        self.pages.insert(self.page_hash(&host, &url, url.query()));
        true
    }

    /// The hash ignores the scheme, the fragment and how the path is percent-encoded.
    fn page_hash(&self, host: &str, url: &Url, query: Option<&str>) -> u64 {
        let path: Vec<u8> = percent_decode_str(url.path().trim_end_matches('/')).collect();
        self.hasher
            .hash_one((host, url.port(), path, query.unwrap_or_default()))
    }
}

/// The first in a row is the threat; a later one is its source.
fn first_url(reader: &mut csv_core::Reader, row: &str) -> Option<String> {
    let mut rest = row.as_bytes();
    let mut field = vec![0; row.len()];
    reader.reset();
    while !rest.is_empty() {
        let (_, read, written) = reader.read_field(rest, &mut field);
        rest = &rest[read.max(1)..];
        if let Some(url) = str::from_utf8(&field[..written])
            .ok()
            .filter(|field| field.contains("://"))
        {
            return Some(url.into());
        }
    }
    None
}

/// A comma-separated list of hosts.
impl FromStr for UrlList {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut list = Self::default();
        for entry in text
            .split(',')
            .map(str::trim)
            .filter(|entry| !entry.is_empty())
        {
            list.add_host(&parse_listed_host(entry)?);
        }
        Ok(list)
    }
}

/// Also takes the ways in which lists say "and its subdomains".
pub fn parse_listed_host(typed: &str) -> Result<String, Refusal> {
    let bare = typed
        .trim()
        .trim_matches('"')
        .trim_start_matches(['*', '.', '|'])
        .split('^')
        .next()
        .unwrap_or_default();
    let host = bare
        .parse::<IpAddr>()
        .ok()
        .map(address_as_host)
        .or_else(|| canonical_host(bare));
    let is_plain = |host: &String| {
        host.chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c))
    };
    host.filter(is_plain)
        .ok_or_else(|| Refusal::NotADomainName {
            given: typed.into(),
        })
}

fn host_of(url: &Url) -> Option<String> {
    Some(match url.host()? {
        Host::Domain(name) if url.is_special() => name.trim_end_matches('.').into(),
        // In an app's own scheme, the host is as it was typed.
        Host::Domain(name) => canonical_host(name)?,
        Host::Ipv4(address) => address_as_host(address.into()),
        Host::Ipv6(address) => address_as_host(address.into()),
    })
}

fn address_as_host(address: IpAddr) -> String {
    address.to_canonical().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(list: &UrlList, listed: &str, unlisted: &str) {
        for (urls, expected) in [(listed, true), (unlisted, false)] {
            for url in urls.split_whitespace() {
                assert_eq!(list.contains(&Url::parse(url).unwrap()), expected, "{url}");
            }
        }
    }

    #[test]
    fn a_host_covers_its_subdomains_in_every_spelling() {
        check(
            &"BÜCHER.example, *.bad.example., 192.0.2.1, zip"
                .parse()
                .unwrap(),
            "https://xn--bcher-kva.example http://a.b.BAD.example.:8080/x http://[::ffff:192.0.2.1] https://a.zip app://BAD.example",
            "https://notbad.example https://bad.example.org https://ok.example/bad.example mailto:a@bad.example",
        );
        assert!(
            "https://bad.example/"
                .parse::<UrlList>()
                .unwrap_err()
                .to_string()
                .contains("not a domain")
        );
    }

    #[test]
    fn threat_files_are_read_as_they_are_published_and_saved() {
        let text = "\u{FEFF}# A title, https://lists.example\r\n\
            127.0.0.1 localhost localhost.localdomain\r\nfe80::1%lo0 localhost\n0.0.0.0 0.0.0.0\n\
            0.0.0.0\tone.example two.example # see https://lists.example\n\n\
            Three.Example\n||four.example^\nhttps://docs.example/d/1?x=1\n\
            id,dateadded,url,url_status\n\
            \"1\",\"2026-01-01 10:00:00\",\"http://files.example/a,b.exe\",\"online\",\"https://urlhaus.example/url/1/\"\n\
            <html lang=en>\ncom\n";
        let ThreatFile {
            list,
            skipped_lines,
        } = UrlList::read_threats(text);
        assert_eq!((list.len(), skipped_lines), (6, vec![12, 13]));
        check(
            &list,
            "http://one.example http://www.two.example https://three.example https://four.example \
             http://docs.example/d/1?x=1#top https://files.example/%61,b.exe?utm=1",
            "http://localhost https://lists.example https://docs.example/d/1?x=2 http://files.example/ \
             https://urlhaus.example/url/1/ https://example.com",
        );
    }

    #[test]
    fn a_url_is_found_whatever_follows_it_and_whatever_came_before() {
        for line in [
            "http://a.example/x,malware",
            "http://a.example/x\tmalware",
            "http://a.example/x # note",
            "\"http://a.example/x\"",
            "||a.example^$all",
        ] {
            let text = format!(
                "# lines end in CR\r1,\"http://unclosed.example\r{line}\rdateadded.example"
            );
            check(
                &UrlList::read_threats(&text).list,
                "http://a.example/x http://dateadded.example",
                "http://b.example/x",
            );
        }
    }

    #[test]
    fn rows_saved_by_a_spreadsheet_give_the_same() {
        for separator in [",", ";", "\t"] {
            let text = [
                "1",
                "01.01.2026 10:00",
                "http://files.example/a.exe",
                "online",
            ]
            .join(separator);
            check(
                &UrlList::read_threats(&text).list,
                "http://files.example/a.exe",
                "http://files.example/b.exe",
            );
        }
    }
}
