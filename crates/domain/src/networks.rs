//! Sets of IP addresses.

use std::net::{IpAddr, Ipv4Addr};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::LazyLock;

use ipnet::IpNet;

use crate::{Refusal, Requester};

/// Written as a comma-separated list. A look-up is one binary search.
#[derive(Clone, Debug, Default)]
pub struct Networks {
    /// The ranges are in order, and do not overlap.
    ranges: Vec<RangeInclusive<u128>>,
}

impl Networks {
    pub fn contains(&self, address: IpAddr) -> bool {
        let address = number(address);
        let first_not_below = self.ranges.partition_point(|range| *range.end() < address);
        self.ranges
            .get(first_not_below)
            .is_some_and(|range| range.contains(&address))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn with(&self, more: impl IntoIterator<Item = Network>) -> Self {
        let more = more
            .into_iter()
            .map(|Network(network)| number(network.network())..=number(network.broadcast()));
        let mut ranges: Vec<_> = self.ranges.iter().cloned().chain(more).collect();
        // Networks nest or lie apart, so each is either within the one kept before it or past it.
        ranges.sort_unstable_by_key(|range| (*range.start(), u128::MAX - range.end()));
        ranges.dedup_by(|next, kept| next.end() <= kept.end());
        Self { ranges }
    }
}

impl FromStr for Networks {
    type Err = Refusal;

    fn from_str(list: &str) -> Result<Self, Refusal> {
        let entries = list
            .split(',')
            .map(str::trim)
            .filter(|entry| !entry.is_empty());
        Ok(Self::default().with(entries.map(str::parse).collect::<Result<Vec<_>, _>>()?))
    }
}

/// A CIDR block, or a single address.
#[derive(Clone, Copy, Debug)]
pub struct Network(IpNet);

impl FromStr for Network {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let network = text
            .parse()
            .or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        let refusal = |_| Refusal::NotANetwork { given: text.into() };
        network
            .map(|network| Self(network.trunc()))
            .map_err(refusal)
    }
}

impl Network {
    /// Whether it has any of the addresses that the requester may be using.
    pub fn reaches(self, requester: Requester) -> bool {
        (subscriber(self.0.network())..=subscriber(self.0.broadcast())).contains(&requester.network)
    }

    pub(crate) fn contains(self, address: IpAddr) -> bool {
        (number(self.0.network())..=number(self.0.broadcast())).contains(&number(address))
    }
}

impl std::fmt::Display for Network {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Whether the address is one of the open internet, by IANA's registries of special purposes.
pub fn is_public(address: IpAddr) -> bool {
    static SPECIAL: LazyLock<Networks> = LazyLock::new(|| {
        "0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 169.254.0.0/16, 172.16.0.0/12, 192.0.0.0/24, 192.0.2.0/24,
        192.88.99.0/24, 192.168.0.0/16, 198.18.0.0/15, 198.51.100.0/24, 203.0.113.0/24, 224.0.0.0/3,
        2001::/23, 2001:db8::/32, 2002::/16, 3fff::/20"
            .parse()
            .expect("the list is tested")
    });
    match address.to_canonical() {
        // NAT64 leads to the IPv4 address at its end.
        IpAddr::V6(six) if six.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            is_public(Ipv4Addr::from_bits(six.to_bits() as u32).into())
        }
        IpAddr::V6(six) if six.segments()[0] >> 13 != 1 => false,
        address => !SPECIAL.contains(address),
    }
}

/// Returns the network by which a limit per address counts. Anyone with IPv6 has a whole /64 to
/// choose from.
pub fn subscriber(address: IpAddr) -> u128 {
    match address.to_canonical() {
        IpAddr::V6(address) => address.to_bits() >> 64 << 64,
        address => number(address),
    }
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_of_the_open_internet_are_public() {
        let special = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.0.1 172.31.255.255 192.168.0.1 198.19.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2001::1 2002:a00:1:: fd00::1 fe80::1 ff02::1";
        let public = "9.255.255.255 100.128.0.0 172.32.0.0 223.255.255.255 ::ffff:11.0.0.1 64:ff9b::b00:1 2a00::1";
        for (addresses, expected) in [(special, false), (public, true)] {
            for address in addresses.split(' ') {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn nested_and_single_entries_of_both_families_match() {
        let networks: Networks = "10.1.0.0/16, 10.0.0.9/8, 192.0.2.7, 2001:db8::/32,"
            .parse()
            .unwrap();
        for inside in [
            "10.0.0.0",
            "10.255.255.255",
            "192.0.2.7",
            "::ffff:10.2.0.1",
            "2001:db8:ffff::1",
        ] {
            assert!(networks.contains(inside.parse().unwrap()), "{inside}");
        }
        for outside in [
            "9.255.255.255",
            "11.0.0.0",
            "192.0.2.8",
            "2001:db9::",
            "::a00:1",
        ] {
            assert!(!networks.contains(outside.parse().unwrap()), "{outside}");
        }
    }
}
