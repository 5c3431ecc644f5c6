//! Reading the values of settings.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use bytesize::ByteSize;
use humantime::parse_duration;

pub(crate) fn parse<T: std::str::FromStr<Err: std::fmt::Display>>(
    setting: &str,
    text: &str,
) -> Result<T> {
    text.parse().map_err(|cause| anyhow!("{setting}: {cause}"))
}

pub(super) fn paths(typed: &[String]) -> Vec<PathBuf> {
    entries(typed).map(PathBuf::from).collect()
}

pub(super) fn entries(typed: &[String]) -> impl Iterator<Item = &str> {
    typed
        .iter()
        .map(|entry| entry.trim())
        .filter(|entry| !entry.is_empty())
}

pub(super) fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let address = text
        .to_socket_addrs()
        .ok()
        .and_then(|addresses| addresses.min());
    address.ok_or("expected a host and a port, such as 127.0.0.1:8080")
}

pub(super) fn size_between(
    least: ByteSize,
    most: ByteSize,
) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        let size = text
            .parse()
            .ok()
            .filter(|size| (least..=most).contains(size));
        size.map(|size: ByteSize| size.as_u64())
            .ok_or_else(|| format!("expected a size from {least:.0} to {most:.0}"))
    }
}

pub(super) fn parse_interval(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text)
        .ok()
        .filter(|time| *time >= Duration::from_secs(1))
        .ok_or("expected a duration of 1s or more, such as 1d")
}

pub(super) fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let allowed = Duration::from_millis(100)..=Duration::from_hours(1);
    parse_duration(text)
        .ok()
        .filter(|time| allowed.contains(time))
        .ok_or("expected a duration from 100ms to 1h")
}

/// Compose files pass a variable that is not set as an empty one.
pub(crate) fn filled(value: &Option<String>) -> Option<String> {
    value
        .as_deref()
        .map(str::trim)
        .filter(|value| !value.is_empty())
        .map(String::from)
}

pub(super) fn parse_header_name(text: &str) -> Result<String, String> {
    let name = text.trim().to_ascii_lowercase();
    let is_name = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if !is_name || name.len() > hoplet_domain::limits::KNOWN_HEADER_NAME_BYTES {
        return Err("expected one header's name, such as CF-Connecting-IP".into());
    }
    Ok(name)
}
