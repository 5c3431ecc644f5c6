//! What a request says about its visitor.

use std::net::IpAddr;

use axum::http::request::Parts;
use hoplet_domain::{Requester, is_scan};
use hoplet_service::{Visitor, requester_of};
use hoplet_web::{WebConfig, bearer_token, cookies};
use smallvec::SmallVec;

pub(crate) struct VisitorDescription<'a> {
    pub visitor: Visitor<'a>,
    pub address: IpAddr,
    /// See [`Requester::is_address_claimed`].
    pub is_address_claimed: bool,
    pub host: &'a [u8],
    /// An API key or a session's token.
    pub token: Option<&'a str>,
    /// It has a header that a proxy would add.
    pub is_forwarded: bool,
}

impl VisitorDescription<'_> {
    pub(crate) fn requester(&self) -> Requester {
        requester_of(&self.visitor, self.is_address_claimed)
    }
}

/// What a request's headers have said so far. One pass is cheaper than a look-up for each of the
/// dozen that matter.
#[derive(Default)]
pub(crate) struct VisitorHeaders<'a> {
    visitor: Visitor<'a>,
    host: &'a [u8],
    /// The header that the operator has named for the address.
    proxy_header: Option<&'a [u8]>,
    /// The values of that header, or else of `X-Forwarded-For`.
    forwarded_for: SmallVec<[&'a [u8]; 2]>,
    real_address: Option<&'a [u8]>,
    forwarded: Option<&'a [u8]>,
    pub may_have_token: bool,
}

impl<'a> VisitorHeaders<'a> {
    pub(crate) fn new(config: &'a WebConfig) -> Self {
        Self {
            proxy_header: config.proxy_header.as_deref().map(str::as_bytes),
            ..Self::default()
        }
    }

    /// `name` is in lower case.
    pub(crate) fn note(&mut self, name: &[u8], value: &'a [u8]) {
        if self.proxy_header == Some(name) {
            self.forwarded_for.push(value);
            return;
        }
        let visitor = &mut self.visitor;
        match name {
            b"user-agent" => visitor.user_agent = value,
            b"referer" => visitor.referrer = value,
            b"accept-language" => visitor.languages = value,
            b"sec-ch-ua" => visitor.brands_hint = value,
            b"sec-ch-ua-platform" => visitor.platform_hint = value,
            b"sec-ch-ua-mobile" => visitor.mobile_hint = value,
            b"sec-gpc" => visitor.sends_privacy_control = value == b"1",
            // A proxy that uses another header may pass these on as the visitor sent them.
            b"x-forwarded-for" | b"x-real-ip" | b"forwarded" if self.proxy_header.is_some() => {}
            b"x-forwarded-for" => self.forwarded_for.push(value),
            b"x-real-ip" => self.real_address = Some(value),
            b"forwarded" => self.forwarded = Some(value),
            b"host" => self.host = value,
            b"authorization" | b"x-api-key" => self.may_have_token = true,
            b"cookie" => {
                self.may_have_token |= String::from_utf8_lossy(value).contains(cookies::SESSION)
            }
            // How browsers, old and new, say "prefetch", "prerender" or "preview": nobody has
            // clicked yet.
            b"sec-purpose" | b"purpose" | b"x-purpose" | b"x-moz" => {
                visitor.is_prefetch |= value
                    .get(..3)
                    .is_some_and(|start| start.eq_ignore_ascii_case(b"pre"));
            }
            _ => {}
        }
    }

    /// Describes the visitor of a GET without a token.
    pub(crate) fn describe(
        &self,
        query: &str,
        peer: IpAddr,
        config: &WebConfig,
    ) -> VisitorDescription<'a> {
        let proxies = &config.trusted_proxies;
        let other_header = self.real_address.or(self.forwarded);
        let headers = if self.forwarded_for.is_empty() {
            other_header.as_slice()
        } else {
            &self.forwarded_for
        };
        let address = proxies.visitor(peer, headers.iter().copied());
        VisitorDescription {
            visitor: Visitor {
                address: Some(address),
                is_scan: is_scan(query),
                ..self.visitor
            },
            address,
            is_address_claimed: proxies.is_empty() && address != peer.to_canonical(),
            host: self.host,
            token: None,
            is_forwarded: !headers.is_empty(),
        }
    }
}

pub(crate) fn describe<'a>(
    request: &'a Parts,
    peer: IpAddr,
    config: &'a WebConfig,
) -> VisitorDescription<'a> {
    let mut visitor_headers = VisitorHeaders::new(config);
    for (name, value) in request.headers.iter() {
        visitor_headers.note(name.as_ref(), value.as_bytes());
    }
    visitor_headers.visitor.is_head = request.method == "HEAD";
    visitor_headers.host = request
        .uri
        .authority()
        .map_or(visitor_headers.host, |authority| {
            authority.as_str().as_bytes()
        });
    let token = || {
        bearer_token(&request.headers).or_else(|| cookies::read(&request.headers, cookies::SESSION))
    };
    VisitorDescription {
        token: visitor_headers.may_have_token.then(token).flatten(),
        ..visitor_headers.describe(request.uri.query().unwrap_or_default(), peer, config)
    }
}
