//! Finding the visitor's address behind proxies.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use crate::{Networks, Refusal};

/// The networks whose forwarded headers are believed, written as a comma-separated list.
///
/// An empty list believes this host, as only a proxy there can reach the default listen address.
#[derive(Clone, Debug, Default)]
pub struct TrustedProxies(Networks);

impl TrustedProxies {
    pub fn contains(&self, peer: IpAddr) -> bool {
        if self.is_empty() {
            peer.to_canonical().is_loopback()
        } else {
            self.0.contains(peer)
        }
    }

    /// Whether the operator has named no proxy.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads from the right, as each proxy appends its own peer and the left end is the visitor's
    /// to forge. `headers` are all values of `X-Forwarded-For`, `X-Real-IP` or `Forwarded`, in
    /// order.
    pub fn visitor<'a>(
        &self,
        peer: IpAddr,
        headers: impl DoubleEndedIterator<Item = &'a [u8]>,
    ) -> IpAddr {
        let mut entries = headers
            .rev()
            .flat_map(|header| header.rsplit(|byte| *byte == b','));
        let mut address = peer.to_canonical();
        while self.contains(address)
            && let Some(next) = entries.next().and_then(parse_entry)
        {
            address = next.to_canonical();
        }
        address
    }
}

fn parse_entry(entry: &[u8]) -> Option<IpAddr> {
    let entry = str::from_utf8(entry.trim_ascii()).ok()?;
    parse_address(entry).or_else(|| parse_forwarded_element(entry))
}

fn parse_address(text: &str) -> Option<IpAddr> {
    let with_port = || text.parse::<SocketAddr>().ok().map(|address| address.ip());
    text.trim_matches(['[', ']'])
        .parse()
        .ok()
        .or_else(with_port)
}

/// Reads an element of RFC 7239, such as `for="[2001:db8::1]:443";proto=https`.
fn parse_forwarded_element(element: &str) -> Option<IpAddr> {
    let mut pairs = element
        .split(';')
        .filter_map(|pair| pair.trim().split_once('='));
    let (_, address) = pairs.find(|(name, _)| name.eq_ignore_ascii_case("for"))?;
    parse_address(address.trim_matches('"'))
}

impl FromStr for TrustedProxies {
    type Err = Refusal;

    fn from_str(list: &str) -> Result<Self, Refusal> {
        list.parse().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_visitor_is_the_last_address_that_is_not_a_trusted_proxy() {
        let proxies: TrustedProxies = "10.0.0.0/8, ::1".parse().unwrap();
        for (peer, headers, visitor) in [
            (
                "10.0.0.2",
                &["192.0.2.1, 203.0.113.9, 10.0.0.3"][..],
                "203.0.113.9",
            ),
            ("198.51.100.7", &["192.0.2.1"], "198.51.100.7"),
            (
                "::ffff:10.0.0.2",
                &["192.0.2.1", "203.0.113.9:4711"],
                "203.0.113.9",
            ),
            ("::1", &["[2001:db8::1]:443"], "2001:db8::1"),
            ("::1", &["::ffff:203.0.113.9"], "203.0.113.9"),
            ("10.0.0.2", &["192.0.2.1, unknown, 10.0.0.3"], "10.0.0.3"),
            ("10.0.0.2", &[], "10.0.0.2"),
            (
                "10.0.0.2",
                &[r#"for=192.0.2.1, proto=https;For="[2001:db8::1]:443""#],
                "2001:db8::1",
            ),
            ("127.0.0.1", &["192.0.2.1"], "127.0.0.1"),
        ] {
            let found = proxies.visitor(
                peer.parse().unwrap(),
                headers.iter().map(|header| header.as_bytes()),
            );
            assert_eq!(found.to_string(), visitor);
        }
    }
}
