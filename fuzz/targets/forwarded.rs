//! Nothing that a visitor sends in `X-Forwarded-For` changes their address.

#![no_main]

use std::net::IpAddr;

use hoplet_domain::TrustedProxies;

libfuzzer_sys::fuzz_target!(|forged: &[u8]| {
    let proxies: TrustedProxies = "10.0.0.0/8,fd00::/8".parse().expect("they are networks");
    let [proxy, visitor] = [[10, 0, 0, 1], [192, 0, 2, 7]].map(IpAddr::from);
    let appended = [forged, b", 192.0.2.7"].concat();
    assert_eq!(proxies.visitor(visitor, [forged].into_iter()), visitor);
    assert_eq!(proxies.visitor(proxy, [&appended[..]].into_iter()), visitor);
    assert_eq!(
        proxies.visitor(proxy, [forged, b"192.0.2.7"].into_iter()),
        visitor
    );

    let believed = proxies.visitor(proxy, [forged].into_iter());
    assert_eq!(believed, believed.to_canonical());
});
