//! What a request says about its visitor.

use std::net::IpAddr;

use axum::http::Request;
use axum::http::header::HeaderValue;
use hoplet_domain::{TrustedProxies, is_scan};
use hoplet_service::Visitor;

/// One pass over the headers is cheaper than a look-up for each of the dozen that matter.
pub(crate) fn describe<'a, B>(
    request: &'a Request<B>,
    peer: IpAddr,
    proxies: &TrustedProxies,
) -> Visitor<'a> {
    let mut visitor = Visitor {
        is_head: request.method() == "HEAD",
        is_scan: request.uri().query().is_some_and(is_scan),
        ..Visitor::default()
    };
    let mut forwarded = None;
    for (name, value) in request.headers() {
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
            // How browsers, old and new, say "prefetch", "prerender" or "preview": nobody has clicked yet.
            "sec-purpose" | "purpose" | "x-purpose" | "x-moz" => {
                visitor.is_prefetch |= bytes.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"pre"));
            }
            _ => {}
        }
    }
    let chain =
        forwarded.into_iter().flat_map(|name| request.headers().get_all(name)).map(HeaderValue::as_bytes);
    Visitor { address: Some(proxies.visitor(peer, chain)), ..visitor }
}
