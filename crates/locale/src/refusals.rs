//! Refusals. The service words its reasons in English, for the API, and they are recognised here by that
//! wording. So a rule needs no catalogue, and a reason that is not listed is still shown.

use crate::Locale;

/// A reason, in which `{}` stands for any text, and its message. That has the texts as `$a`, `$b` and `$c`.
const REASONS: &[(&str, &str)] = &[
    ("is empty", "empty"),
    ("is required", "empty"),
    ("has {} characters; the limit is {}", "too-long"),
    ("takes {} bytes; the limit is {}", "too-large"),
    ("has {} entries; the limit is {}", "too-many"),
    ("has {} characters, and needs {}", "too-short"),
    ("the body is larger than the limit of {} bytes", "body"),
    ("may not contain a space", "space"),
    ("may not contain {}", "character"),
    ("must be from {} to {} for this code{}", "range"),
    ("must be from {} to {}, not {}", "range"),
    ("must be 1 or more, not {}", "positive"),
    ("may not be negative", "negative"),
    ("is not a whole number", "number"),
    ("is not a date with a time", "time"),
    ("{} is in the past", "past"),
    ("must be before expiresAt, {}", "order"),
    ("must be before until, {}", "window"),
    ("{} is before from, {}", "days"),
    ("is not JSON: {}", "json"),
    ("{} may have the day or the month first; {}", "date-order"),
    ("line {} is not UTF-8; {}", "encoding"),
    ("is not a valid URL: {}", "url"),
    ("is not a URL such as https://example.com/hook: {}", "url"),
    ("has an ambiguous host: {}", "ambiguous"),
    ("the scheme '{}' is not allowed; use {}", "scheme"),
    ("the scheme '{}' is never allowed", "scheme"),
    ("has a name and '@' before its host{}", "disguise"),
    ("is a short URL of this installation{}", "loop"),
    ("is on a list of phishing and malware sites", "threat"),
    ("is not on a domain that this installation allows", "unlisted"),
    ("is on a domain that this installation has blocked", "unlisted"),
    ("is at a private address{}", "private-address"),
    ("'{}' is taken, in this or another letter case{}", "taken"),
    ("'{}' is a reserved word", "reserved"),
    ("may not end in {}, which is not read as part of a visited code", "ending"),
    ("may not start with '/', nor have an empty{}", "segment"),
    ("cannot be combined with an alias", "with-name"),
    ("cannot be combined with a {}", "with-guard"),
    ("{} has not been given to this workspace", "foreign-domain"),
    ("{} is not a domain here; {}", "unknown-domain"),
    ("must be a host such as go.example.com{}", "host"),
    ("the domain is registered already", "known-domain"),
    ("{} belongs to a public shortener, {}", "public-shortener"),
    ("the import would add these domains: {}", "new-domains"),
    ("needs visibility to be private", "needs-private"),
    ("has no condition{}", "no-condition"),
    ("{} is not a country's ISO code{}", "country"),
    ("{} is not a language code{}", "language"),
    ("{} is not a host, such as{}", "site"),
    ("{} is not an address or{}", "network"),
    ("{} is not a date from{}", "date"),
    ("is that of an earlier variant", "variant"),
    ("is too close to the background{}", "contrast"),
    ("If-Match: the link has changed{}", "changed"),
    ("no link has the code {}", "no-link"),
    ("the link '{}' is deleted{}", "deleted"),
    ("names no tag", "no-tag"),
    ("names no link", "no-selection"),
    ("is empty; to pause a webhook{}", "no-event"),
    ("{} is not an e-mail address{}", "email"),
    ("a user has this address already", "known-email"),
    ("nobody has verified that {} is that user's address; {}", "unverified"),
    ("no user has the address {}", "no-user"),
    ("the address or the password is wrong", "credentials"),
    ("that password is wrong", "password"),
    ("is wrong; without one{}", "password"),
    ("the {} is unknown, has been used, or has expired", "spent"),
    ("the invitation is for another e-mail address", "other-address"),
    ("you are a member of this workspace already", "member"),
    ("sign-up is closed, so this invitation{}", "closed"),
    ("you have no account here, and neither {}", "not-admitted"),
    ("an administrator has disabled this account", "disabled"),
    ("the user is not a member of this workspace", "no-member"),
    ("this needs the role {}", "role"),
    ("this is for administrators", "administrators"),
    ("a workspace needs an owner{}", "owner"),
    ("the form was sent from another site", "other-site"),
    ("there is no such {} here", "missing"),
    ("the limit of {} {} has been reached", "limit"),
    ("too many {}; try again in {} s", "rate"),
    ("the database cannot be used right now{}", "busy"),
    ("too much is being asked at once{}", "busy"),
    ("filters and exports need raw clicks, and those before {} have passed{}", "raw-clicks"),
    ("there are too many clicks to go through in time{}", "slow"),
    ("is on more than {} links{}", "large-tag"),
];

impl Locale {
    /// `reason` is without the name of its field.
    pub fn refusal(&self, reason: &str) -> String {
        let known = REASONS.iter().find_map(|(pattern, message)| Some((gaps(pattern, reason)?, message)));
        let Some((gaps, message)) = known else {
            let mut characters = reason.chars();
            return characters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(characters)
                .chain(['.'])
                .collect();
        };
        let values: Vec<_> = ["a", "b", "c"].into_iter().zip(gaps.into_iter().map(String::from)).collect();
        self.with(&format!("refusal-{message}"), &values)
    }
}

/// What stands in the pattern's gaps, if the text fits it.
fn gaps<'a>(pattern: &str, text: &'a str) -> Option<Vec<&'a str>> {
    let mut words = pattern.split("{}");
    let (mut rest, mut gaps) = (text.strip_prefix(words.next()?)?, Vec::new());
    for word in words {
        let gap;
        (gap, rest) = if word.is_empty() { (rest, "") } else { rest.split_once(word)? };
        gaps.push(gap);
    }
    rest.is_empty().then_some(gaps)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use jiff::tz::TimeZone;

    use super::*;
    use crate::Language;

    fn sources_in(folder: &Path) -> String {
        let read =
            |path: &Path| if path.is_dir() { sources_in(path) } else { fs::read_to_string(path).unwrap() };
        fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    #[test]
    fn every_listed_reason_is_still_worded_so_by_some_rule() {
        let crates = ["domain", "analytics", "formats", "service", "web", "dashboard"];
        let sources: String = crates.map(|name| sources_in(&Path::new("..").join(name).join("src"))).concat();
        // That one is put together from two.
        for (pattern, _) in REASONS.iter().filter(|(_, message)| *message != "space") {
            assert!(pattern.split("{}").all(|words| sources.contains(words)), "{pattern}");
        }
    }

    #[test]
    fn each_reason_gets_its_own_message_and_any_other_is_kept() {
        let locale = Locale { language: Language::Russian, zone: TimeZone::UTC };
        for (pattern, message) in REASONS {
            let values = ["a", "b", "c"].map(|name| (name, "7".into()));
            assert_eq!(
                locale.refusal(&pattern.replace("{}", "7")),
                locale.with(&format!("refusal-{message}"), &values)
            );
        }
        assert_eq!(
            locale.refusal("has 600 characters; the limit is 512"),
            "Допустимо символов: 512, сейчас 600."
        );
        assert_eq!(locale.refusal("is something new"), "Is something new.");
    }
}
