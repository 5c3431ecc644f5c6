//! What a visitor must pass before a link redirects.

use serde::{Deserialize, Serialize};

use crate::{Email, Invalid, Password, PasswordHash, Refusal, limits};

/// Stored as JSON, so the fields' names are stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guards {
    /// `Some` makes the link private. Its workspace's members are let in too.
    pub allowed_users: Option<Vec<Email>>,
    pub password: Option<PasswordHash>,
    pub max_clicks: Option<u64>,
    /// Everyone must press a button, not only those who look like machines.
    pub confirm: bool,
}

/// Unchecked new values. The outer `None` keeps a value; the inner one resets it.
#[derive(Clone, Debug, Default)]
pub struct GuardChanges {
    pub visibility: Option<Option<String>>,
    pub allowed_users: Option<Option<Vec<String>>>,
    pub password: Option<Option<NewPassword>>,
    pub max_clicks: Option<Option<i64>>,
    pub confirm: Option<Option<bool>>,
}

impl GuardChanges {
    /// This is for a new link. A mail scanner that passes for a browser would spend its only click.
    pub fn confirm_a_single_click(&mut self) {
        if self.max_clicks == Some(Some(1)) && self.confirm.flatten().is_none() {
            self.confirm = Some(Some(true));
        }
    }
}

/// Hashing is slow and needs a random salt, so the caller turns the one into the other.
#[derive(Clone, Debug)]
pub enum NewPassword {
    Typed(Password),
    Hashed(PasswordHash),
}

impl NewPassword {
    pub fn typed(text: &str) -> Self {
        Self::Typed(Password::new(text))
    }
}

impl Guards {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_private(&self) -> bool {
        self.allowed_users.is_some()
    }

    pub fn visibility(&self) -> &'static str {
        if self.is_private() {
            "private"
        } else {
            "public"
        }
    }

    pub(crate) fn changed(mut self, changes: GuardChanges) -> Result<Self, Invalid> {
        match changes.visibility.as_ref().map(Option::as_deref) {
            None => {}
            Some(None | Some("public")) => self.allowed_users = None,
            Some(Some("private")) => _ = self.allowed_users.get_or_insert_default(),
            Some(Some(_)) => {
                return Err(Invalid::new(
                    "visibility",
                    Refusal::unknown_choice(&["public", "private"]),
                ));
            }
        }
        if let Some(typed) = changes.allowed_users {
            match (
                &mut self.allowed_users,
                parse_users(&typed.unwrap_or_default())?,
            ) {
                (Some(allowed), users) => *allowed = users,
                (None, users) if users.is_empty() => {}
                (None, _) => return Err(Invalid::new("allowedUsers", Refusal::NeedsPrivateLink)),
            }
        }
        match changes.password {
            None => {}
            Some(None) => self.password = None,
            Some(Some(NewPassword::Hashed(hash))) => self.password = Some(hash),
            Some(Some(NewPassword::Typed(_))) => {
                return Err(Invalid::new("password", Refusal::PasswordNotAllowedHere));
            }
        }
        if let Some(clicks) = changes.max_clicks {
            self.max_clicks = clicks.map(parse_max_clicks).transpose()?;
        }
        if let Some(confirm) = changes.confirm {
            self.confirm = confirm.unwrap_or_default();
        }
        Ok(self)
    }

    /// Roughly the memory that these hold.
    pub(crate) fn bytes(&self) -> usize {
        let users = self
            .allowed_users
            .iter()
            .flatten()
            .map(|email| size_of::<Email>() + email.as_str().len());
        users
            .chain(self.password.iter().map(|hash| hash.0.len()))
            .sum()
    }
}

fn parse_users(typed: &[String]) -> Result<Vec<Email>, Invalid> {
    Invalid::check_count("allowedUsers", typed.len(), limits::ALLOWED_USERS)?;
    let mut users = Vec::new();
    for (index, text) in typed.iter().enumerate() {
        let email = Email::parse(&format!("allowedUsers[{index}]"), text)?;
        if !users.contains(&email) {
            users.push(email);
        }
    }
    Ok(users)
}

fn parse_max_clicks(clicks: i64) -> Result<u64, Invalid> {
    let allowed = u64::try_from(clicks).ok().filter(|clicks| *clicks > 0);
    allowed.ok_or_else(|| {
        Invalid::new(
            "maxClicks",
            Refusal::ClickLimitNotPositive { given: clicks },
        )
    })
}
