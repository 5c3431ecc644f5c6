//! Users, and the names of what they may do.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::folding::compose;
use crate::{Invalid, Refusal, SecondFactor, UserId, WorkspaceId, limits, named_enum};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub id: UserId,
    /// Only the built-in administrator has none.
    pub email: Option<Email>,
    /// The one that the user acts in unless they name another.
    pub home: WorkspaceId,
    pub password: Option<PasswordHash>,
    /// An administrator or the identity provider stands for the address, or a mail has confirmed it.
    pub is_email_verified: bool,
    pub is_administrator: bool,
    pub is_trusted: bool,
    pub is_disabled: bool,
    /// An administrator demands a second factor of this user.
    pub requires_second_factor: bool,
    pub second_factor: Option<SecondFactor>,
    pub mail_preferences: MailPreferences,
    /// It is `None` unless the user has chosen the weekly digest.
    pub digest_due_at: Option<Timestamp>,
    /// A deleted user has only a made-up address left, which stands for them in histories.
    pub is_deleted: bool,
    pub created_at: Timestamp,
}

/// It is stored as JSON, so the fields' names are stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MailPreferences {
    /// This and the next are those in which the user last saw a page. They are empty until then.
    pub language: String,
    pub zone: String,
    pub mutes_notices: bool,
}

impl User {
    pub fn confirmed_second_factor(&self) -> Option<&SecondFactor> {
        self.second_factor
            .as_ref()
            .filter(|factor| factor.pending_for.is_none())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workspace {
    pub id: WorkspaceId,
    pub name: String,
    pub is_personal: bool,
    pub created_at: Timestamp,
}

named_enum! {
    /// Each may do all that those before it may.
    pub enum Role {
        Viewer = "viewer",
        Editor = "editor",
        Owner = "owner",
    }
}

named_enum! {
    #[derive(Default)]
    pub enum KeyOwner {
        /// The key acts with its user's role, and ends when they leave the workspace.
        #[default]
        User = "user",
        /// The key acts as an editor, whatever becomes of the user who made it.
        Workspace = "workspace",
    }
}

named_enum! {
    /// What a key can be narrowed to. It never gets more than its user's role allows.
    pub enum Scope {
        ReadLinks = "links:read",
        WriteLinks = "links:write",
        ReadStats = "stats:read",
        ReadWorkspace = "workspace:read",
        WriteWorkspace = "workspace:write",
        Metrics = "metrics",
        Admin = "admin",
        Webhooks = "webhooks",
        WriteConversions = "conversions:write",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Email(String);

impl Email {
    /// Only ASCII letters are put in lower case, as Unicode's rules would merge different
    /// mailboxes.
    pub fn parse(field: &str, typed: &str) -> Result<Self, Invalid> {
        let text = typed.trim();
        Invalid::check_text(field, text, limits::EMAIL_CHARS, &[])?;
        let is_part = |part: &str| {
            !part.is_empty() && !part.contains(|c: char| c.is_whitespace() || "@<>,;\"".contains(c))
        };
        match text.split_once('@') {
            Some((mailbox, host)) if is_part(mailbox) && is_part(host) => {
                Ok(Self(text.to_ascii_lowercase()))
            }
            _ => Err(Invalid::new(
                field,
                Refusal::NotAnEmailAddress { given: text.into() },
            )),
        }
    }

    /// Takes an address that was checked before it was stored.
    pub fn trusted(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Email {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The text is in NFC, so that it is the same from any keyboard.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    pub fn new(typed: &str) -> Self {
        Self(compose(typed).into_owned())
    }

    /// Checks one that is about to be set.
    pub fn check(&self, fewest_chars: usize) -> Result<(), Invalid> {
        Invalid::check_text("password", &self.0, limits::PASSWORD_CHARS, &[])?;
        match self.0.chars().count() {
            0 => Err(Invalid::new("password", Refusal::Empty)),
            length if length < fewest_chars => Err(Invalid::new(
                "password",
                Refusal::TooShort {
                    length,
                    minimum: fewest_chars,
                },
            )),
            _ => Ok(()),
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Password")
    }
}

/// The hash is in the PHC string format, which names the algorithm and its costs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PasswordHash(pub String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_one_spelling_and_no_lookalike_shares_it() {
        assert_eq!(
            Email::parse("email", " Kim@Example.COM\n")
                .unwrap()
                .as_str(),
            "kim@example.com"
        );
        assert_ne!(
            Email::parse("email", "\u{212A}im@example.com")
                .unwrap()
                .as_str(),
            "kim@example.com"
        );
        for text in [
            "",
            "kim",
            "@example.com",
            "kim@",
            "a@b@c",
            "Kim <kim@example.com>",
            "k\0@example.com",
        ] {
            assert!(Email::parse("email", text).is_err(), "{text}");
        }
    }
}
