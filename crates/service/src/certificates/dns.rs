//! Whether each domain's name leads to the same place as the default domain's.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};

use futures_util::{StreamExt, stream};
use hoplet_domain::limits;
use tokio::net::lookup_host;
use tokio::time::sleep;

#[derive(Clone, Debug, PartialEq)]
pub enum Dns {
    Found(Vec<IpAddr>),
    /// None of its addresses is one of the default domain's.
    Elsewhere(Vec<IpAddr>),
    Missing,
    /// The resolver did not answer in time.
    Unknown,
}

impl Dns {
    pub fn addresses(&self) -> String {
        let (Self::Found(addresses) | Self::Elsewhere(addresses)) = self else {
            return String::new();
        };
        Vec::from_iter(addresses.iter().map(IpAddr::to_string)).join(", ")
    }

    fn judge(found: Option<&Vec<IpAddr>>, of_default: Option<&Vec<IpAddr>>) -> Self {
        let Some(found) = found else {
            return Self::Unknown;
        };
        let is_elsewhere = of_default.is_some_and(|ours| {
            !ours.is_empty() && found.iter().all(|address| !ours.contains(address))
        });
        if found.is_empty() {
            Self::Missing
        } else if is_elsewhere {
            Self::Elsewhere(found.clone())
        } else {
            Self::Found(found.clone())
        }
    }
}

/// The first host must be the default domain's. The answers come in the same order.
pub(super) async fn look_up(hosts: &[String]) -> Vec<Dns> {
    let found: HashMap<_, _> = stream::iter(hosts.to_vec())
        .map(addresses_of)
        .buffer_unordered(limits::CONCURRENT_DNS_LOOKUPS)
        .take_until(sleep(limits::DNS_TIMEOUT))
        .collect()
        .await;
    let of_default = hosts.first().and_then(|host| found.get(host));
    let judge = |host| Dns::judge(found.get(host), of_default);
    hosts.iter().map(judge).collect()
}

async fn addresses_of(host: String) -> (String, Vec<IpAddr>) {
    // RFC 6761 gives these names to this machine, and says that no server should be asked about them.
    if host.ends_with(".localhost") {
        return (host, vec![Ipv4Addr::LOCALHOST.into()]);
    }
    let sockets = lookup_host(format!("{host}:443"))
        .await
        .into_iter()
        .flatten();
    let mut addresses = Vec::from_iter(sockets.map(|socket| socket.ip()));
    addresses.sort_unstable();
    addresses.dedup();
    (host, addresses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_must_share_an_address_with_the_default_domain() {
        let [ours, other] = [1, 2].map(|last| vec![IpAddr::from([192, 0, 2, last])]);
        let none = Vec::new();
        assert_eq!(
            Dns::judge(Some(&ours), Some(&ours)),
            Dns::Found(ours.clone())
        );
        assert_eq!(
            Dns::judge(Some(&other), Some(&ours)),
            Dns::Elsewhere(other.clone())
        );
        assert_eq!(
            Dns::judge(Some(&other), Some(&none)),
            Dns::Found(other.clone())
        );
        assert_eq!(Dns::judge(Some(&none), Some(&ours)), Dns::Missing);
        assert_eq!(Dns::judge(None, Some(&ours)), Dns::Unknown);
    }
}
