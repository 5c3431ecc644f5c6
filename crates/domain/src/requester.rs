//! Who a request counts against in the rate limits.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::IpAddr;

use crate::subscriber;

/// Many people can share an address, in an office or behind a proxy. The headers tell most of them
/// apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Requester {
    /// An IPv4 address, or the /64 of an IPv6 address.
    pub network: u128,
    /// Whether the address was stated by a proxy on this host that the operator has not named.
    /// Such a proxy may pass on whatever the client claims.
    pub is_address_claimed: bool,
    headers_hash: u64,
}

impl Requester {
    /// `headers` are the values of those headers that a browser sends alike with every request.
    pub fn new(address: IpAddr, is_address_claimed: bool, headers: [&[u8]; 3]) -> Self {
        let mut hasher = DefaultHasher::new();
        headers.hash(&mut hasher);
        Self {
            network: subscriber(address),
            is_address_claimed,
            headers_hash: hasher.finish(),
        }
    }

    /// The IPv4 address, or the /48 of an IPv6 address, which one customer may have to choose from.
    pub fn site(&self) -> u128 {
        let is_ipv4 = self.network >> 64 == 0;
        if is_ipv4 {
            self.network
        } else {
            self.network >> 80 << 80
        }
    }
}
