//! Sets of IP addresses.

use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::str::FromStr;

use ipnet::IpNet;

/// Written as a comma-separated list. A look-up is one binary search.
#[derive(Clone, Debug, Default)]
pub struct Networks {
    /// In order, and not overlapping.
    ranges: Vec<RangeInclusive<u128>>,
}

impl Networks {
    pub fn contains(&self, address: IpAddr) -> bool {
        let address = number(address);
        let first_not_below = self.ranges.partition_point(|range| *range.end() < address);
        self.ranges.get(first_not_below).is_some_and(|range| range.contains(&address))
    }

    pub fn with(&self, more: impl IntoIterator<Item = Network>) -> Self {
        let more =
            more.into_iter().map(|Network(network)| number(network.network())..=number(network.broadcast()));
        let mut ranges: Vec<_> = self.ranges.iter().cloned().chain(more).collect();
        // Networks nest or lie apart, so each is either within the one kept before it or past it.
        ranges.sort_unstable_by_key(|range| (*range.start(), u128::MAX - range.end()));
        ranges.dedup_by(|next, kept| next.end() <= kept.end());
        Self { ranges }
    }
}

impl FromStr for Networks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        Ok(Self::default().with(entries.map(str::parse).collect::<Result<Vec<_>, _>>()?))
    }
}

/// A CIDR block, or a single address.
#[derive(Clone, Copy, Debug)]
pub struct Network(IpNet);

impl FromStr for Network {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        let refusal = |_| format!("'{text}' is not an address or a network such as 10.0.0.0/8");
        network.map(|network| Self(network.trunc())).map_err(refusal)
    }
}

impl std::fmt::Display for Network {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What a limit per address counts by. Anyone with IPv6 has a whole /64 to choose from.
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
    fn nested_and_single_entries_of_both_families_match() {
        let networks: Networks = "10.1.0.0/16, 10.0.0.9/8, 192.0.2.7, 2001:db8::/32,".parse().unwrap();
        for inside in ["10.0.0.0", "10.255.255.255", "192.0.2.7", "::ffff:10.2.0.1", "2001:db8:ffff::1"] {
            assert!(networks.contains(inside.parse().unwrap()), "{inside}");
        }
        for outside in ["9.255.255.255", "11.0.0.0", "192.0.2.8", "2001:db9::", "::a00:1"] {
            assert!(!networks.contains(outside.parse().unwrap()), "{outside}");
        }
    }
}
