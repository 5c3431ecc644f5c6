//! A visit to the short URL of an accepted name asks for that name first.

#![no_main]

use hoplet_domain::{DomainId, PublicUrl, parse_alias, parse_published_code, spellings};
use percent_encoding::percent_decode_str;
use url::Url;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (site, domain): (PublicUrl, _) = (
        "https://s.example".parse().expect("it is a URL"),
        DomainId::DEFAULT,
    );
    for code in [
        parse_alias(text, domain),
        parse_published_code(text, domain),
    ]
    .into_iter()
    .flatten()
    {
        let visited = Url::parse(&site.short_url(&code)).expect("a short URL is a URL");
        let raw = &visited.path()[1..];
        let path = percent_decode_str(raw).decode_utf8().expect("it was text");
        assert_eq!(
            spellings(&path, raw).next().map(|spelling| spelling.code),
            Some(code)
        );
    }
    spellings(&percent_decode_str(text).decode_utf8_lossy(), text).for_each(drop);
});
