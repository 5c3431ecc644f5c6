//! Who may make an account. An identity provider such as Google signs in anybody, so it cannot
//! decide that.

use hoplet_domain::{Email, named_enum};
use openidconnect::AdditionalClaims;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const GOOGLE: &str = "https://accounts.google.com";
const GMAIL: [&str; 2] = ["gmail.com", "googlemail.com"];

named_enum! {
    /// Who can make themselves an account, besides those whom an administrator has invited.
    pub enum SignUp {
        Closed = "closed",
        /// Whoever any owner has invited.
        Invite = "invite",
        /// Those of the identity provider's users whom the operator has named.
        Oidc = "oidc",
        Open = "open",
    }
}

/// The people whom the operator has named. Either list admits a person.
#[derive(Clone, Default)]
pub struct AllowedPeople {
    /// The domains of e-mail addresses, in lower case. `*` stands for all.
    pub domains: Vec<String>,
    pub groups: Vec<String>,
}

/// What a provider says of a person beyond the standard's claims.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct ExtraClaims {
    /// Entra ID says here whether the tenant owns the address's domain. It sends a boolean or text.
    #[serde(default, rename = "xms_edov")]
    pub is_domain_verified: Value,
    /// It is a list, but some providers send a single group as text.
    #[serde(default)]
    pub groups: Value,
    /// Google names here the organisation that manages the account.
    #[serde(default, rename = "hd")]
    pub hosted_domain: Value,
}

impl AdditionalClaims for ExtraClaims {}

impl ExtraClaims {
    /// Google calls such an address verified for ever, even after its user has lost the mailbox.
    pub(super) fn is_private_google_account(&self, issuer: &str, email: &str) -> bool {
        let domain = email.rsplit('@').next().unwrap_or_default().to_lowercase();
        issuer == GOOGLE && self.hosted_domain.is_null() && !GMAIL.contains(&domain.as_str())
    }
}

impl AllowedPeople {
    pub fn is_empty(&self) -> bool {
        self.domains.is_empty() && self.groups.is_empty()
    }

    /// An address that is not verified could be anyone's, so its domain admits nobody.
    pub(super) fn includes(&self, verified_email: Option<&Email>, extra: &ExtraClaims) -> bool {
        let domain = verified_email.and_then(|email| email.as_str().rsplit('@').next());
        let domain = domain.unwrap_or_default();
        let has_domain = self
            .domains
            .iter()
            .any(|allowed| allowed == "*" || allowed == domain);
        let groups = extra
            .groups
            .as_array()
            .map_or(std::slice::from_ref(&extra.groups), Vec::as_slice);
        has_domain
            || self
                .groups
                .iter()
                .any(|allowed| groups.iter().any(|group| group == allowed))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_an_exact_domain_or_group_admits() {
        let allowed = AllowedPeople {
            domains: vec!["example.com".into()],
            groups: vec!["staff".into()],
        };
        for (email, claims, is_admitted) in [
            ("ada@Example.com", json!({}), true),
            ("eve@notexample.com", json!({}), false),
            (
                "eve@mail.example.com",
                json!({"groups": ["staff-alumni"]}),
                false,
            ),
            ("bob@other.example", json!({"groups": "staff"}), true),
        ] {
            let email = Email::parse("email", email).unwrap();
            let extra = serde_json::from_value(claims).unwrap();
            assert_eq!(
                allowed.includes(Some(&email), &extra),
                is_admitted,
                "{email}"
            );
        }
    }

    #[test]
    fn google_vouches_only_for_gmail_and_for_an_organisations_accounts() {
        for (issuer, email, claims, is_private) in [
            (
                GOOGLE,
                "ada@example.com",
                json!({"hd": "example.com"}),
                false,
            ),
            (GOOGLE, "ada@Gmail.com", json!({}), false),
            (GOOGLE, "former@example.com", json!({}), true),
            ("https://id.example", "ada@example.com", json!({}), false),
        ] {
            let extra: ExtraClaims = serde_json::from_value(claims).unwrap();
            assert_eq!(
                extra.is_private_google_account(issuer, email),
                is_private,
                "{email}"
            );
        }
    }
}
