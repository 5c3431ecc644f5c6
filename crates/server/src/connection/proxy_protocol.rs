//! The PROXY protocol, by which a load balancer that passes TCP on names the visitor.

use std::net::IpAddr;

use ppp::{v1, v2};
use tokio::io::{AsyncRead, AsyncReadExt};

/// This much tells the two versions apart, and no header is shorter.
const PREFIX_BYTES: usize = v2::PROTOCOL_PREFIX.len();
const V2_FIXED_BYTES: usize = 16;
const V1_LONGEST_BYTES: usize = 107;

/// Reads the header, and not a byte more. The proxy's own health checks name no source, and give
/// `peer`. Without a valid header it returns `None`.
pub(super) async fn read_source(
    stream: &mut (impl AsyncRead + Unpin),
    peer: IpAddr,
) -> Option<IpAddr> {
    let mut header = vec![0; PREFIX_BYTES];
    stream.read_exact(&mut header).await.ok()?;
    if header == v2::PROTOCOL_PREFIX {
        read_up_to(stream, &mut header, V2_FIXED_BYTES).await?;
        let length = u16::from_be_bytes(*header.last_chunk()?);
        read_up_to(stream, &mut header, V2_FIXED_BYTES + usize::from(length)).await?;
        let parsed = v2::Header::try_from(&header[..]).ok()?;
        return Some(match (parsed.command, parsed.addresses) {
            (v2::Command::Proxy, v2::Addresses::IPv4(addresses)) => addresses.source_address.into(),
            (v2::Command::Proxy, v2::Addresses::IPv6(addresses)) => addresses.source_address.into(),
            _ => peer,
        });
    }
    if !header.starts_with(v1::PROTOCOL_PREFIX.as_bytes()) {
        tracing::debug!("a trusted proxy's connection lacks the PROXY protocol");
        return None;
    }
    while !header.ends_with(b"\r\n") && header.len() < V1_LONGEST_BYTES {
        header.push(stream.read_u8().await.ok()?);
    }
    Some(match v1::Header::try_from(&header[..]).ok()?.addresses {
        v1::Addresses::Tcp4(addresses) => addresses.source_address.into(),
        v1::Addresses::Tcp6(addresses) => addresses.source_address.into(),
        v1::Addresses::Unknown => peer,
    })
}

async fn read_up_to(
    stream: &mut (impl AsyncRead + Unpin),
    header: &mut Vec<u8>,
    length: usize,
) -> Option<()> {
    let start = header.len();
    header.resize(length, 0);
    stream.read_exact(&mut header[start..]).await.ok()?;
    Some(())
}
