//! What a request says about its visitor.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr};

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, HeaderValue};
use axum::http::request::Parts;
use hoplet_domain::{TrustedProxies, is_scan};
use hoplet_service::Visitor;

use crate::cookies;

pub(crate) struct Described<'a> {
    pub visitor: Visitor<'a>,
    pub address: IpAddr,
    pub host: &'a [u8],
    /// An API key or a session's token.
    pub token: Option<&'a str>,
    /// It has a header that a proxy would add.
    pub is_forwarded: bool,
}

/// The client's, behind any trusted proxies.
#[derive(Clone, Copy)]
pub struct Address(pub IpAddr);

impl<State: Sync> FromRequestParts<State> for Address {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &State) -> Result<Self, Infallible> {
        Ok(request.extensions.get().copied().unwrap_or(Self(Ipv4Addr::UNSPECIFIED.into())))
    }
}

pub(crate) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let credentials = header(AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    let bearer =
        credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    bearer.or_else(|| header("x-api-key")).map(str::trim)
}

/// One pass over the headers is cheaper than a look-up for each of the dozen that matter.
pub(crate) fn describe<'a>(request: &'a Parts, peer: IpAddr, proxies: &TrustedProxies) -> Described<'a> {
    let mut visitor = Visitor {
        is_head: request.method == "HEAD",
        is_scan: request.uri.query().is_some_and(is_scan),
        ..Visitor::default()
    };
    let (mut forwarded, mut host, mut is_forwarded, mut may_have_token) = (None, &[][..], false, false);
    for (name, value) in &request.headers {
        let bytes = value.as_bytes();
        match name.as_str() {
            "user-agent" => visitor.user_agent = bytes,
            "referer" => visitor.referrer = bytes,
            "accept-language" => visitor.languages = bytes,
            "sec-ch-ua" => visitor.brands_hint = bytes,
            "sec-ch-ua-platform" => visitor.platform_hint = bytes,
            "sec-ch-ua-mobile" => visitor.mobile_hint = bytes,
            "sec-gpc" => visitor.sends_privacy_control = bytes == b"1",
            "x-forwarded-for" => _ = forwarded.get_or_insert(name),
            "forwarded" | "x-real-ip" => is_forwarded = true,
            "host" => host = bytes,
            "authorization" | "x-api-key" | "cookie" => may_have_token = true,
            // How browsers, old and new, say "prefetch", "prerender" or "preview": nobody has clicked yet.
            "sec-purpose" | "purpose" | "x-purpose" | "x-moz" => {
                visitor.is_prefetch |= bytes.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"pre"));
            }
            _ => {}
        }
    }
    let chain =
        forwarded.into_iter().flat_map(|name| request.headers.get_all(name)).map(HeaderValue::as_bytes);
    let address = proxies.visitor(peer, chain);
    let token =
        || bearer_token(&request.headers).or_else(|| cookies::read(&request.headers, cookies::SESSION));
    Described {
        visitor: Visitor { address: Some(address), ..visitor },
        address,
        host: request.uri.authority().map_or(host, |authority| authority.as_str().as_bytes()),
        token: may_have_token.then(token).flatten(),
        is_forwarded: is_forwarded || forwarded.is_some(),
    }
}
