//! What is accepted fits into a header, is accepted again unchanged, and leads to the host that was typed.

#![no_main]

use hoplet_domain::{Destination, Schemes};
use url::Url;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let schemes: Schemes = "http,https,mailto,app".parse().expect("they are schemes");
    let Ok(destination) = Destination::parse("url", text, &schemes) else {
        return;
    };
    let sent = destination.as_str();
    assert!(sent.bytes().all(|byte| byte.is_ascii_graphic()));
    assert_eq!(
        Destination::parse("url", sent, &schemes).ok().as_ref(),
        Some(&destination)
    );

    let [typed, sent] = [text.trim(), sent].map(|text| Url::parse(text).expect("it was accepted"));
    assert_eq!((typed.host(), typed.port()), (sent.host(), sent.port()));
});
