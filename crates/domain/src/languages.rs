//! The languages that a browser asks for.

/// The tags in `Accept-Language`, in lower case, the most wanted first.
pub fn accepted_languages(header: &str) -> impl Iterator<Item = String> {
    let entries = header.split(',').filter_map(|entry| {
        let (tag, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
        let weight: f32 = weight.split_once('=')?.1.trim().parse().ok()?;
        let language = tag.trim().split(['-', '_']).next()?;
        let is_language = (2..=3).contains(&language.len())
            && language.bytes().all(|byte| byte.is_ascii_alphabetic());
        (is_language && weight > 0.0).then_some((tag.trim(), weight))
    });
    let mut ranked: Vec<_> = entries.collect();
    ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    ranked
        .into_iter()
        .map(|(tag, _)| tag.to_ascii_lowercase().replace('_', "-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_of_the_highest_weight_wins() {
        for (header, language) in [
            ("de-AT,de;q=0.9,en;q=0.8", Some("de-at")),
            ("en;q=0.5, ZH-Hans-CN , fr", Some("zh-hans-cn")),
            ("*, fil_PH; q=0.1", Some("fil-ph")),
            ("en;q=0, <b>, x;q=NaN", None),
            ("", None),
        ] {
            assert_eq!(
                accepted_languages(header).next().as_deref(),
                language,
                "{header}"
            );
        }
    }
}
