//! What a visitor must pass before a link redirects.

use serde::{Deserialize, Serialize};

use crate::{Email, Invalid, Password, PasswordHash, Patch, Refusal, limits};

/// Guards are stored as JSON, so the fields' names are stored format.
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

    pub(crate) fn into_hash(self) -> Result<PasswordHash, Invalid> {
        match self {
            Self::Hashed(hash) => Ok(hash),
            Self::Typed(_) => Err(Invalid::new("password", Refusal::PasswordNotAllowedHere)),
        }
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

    pub(crate) fn patch_access(
        &mut self,
        visibility: Patch<String>,
        allowed_users: Patch<Vec<String>>,
    ) -> Result<(), Invalid> {
        let earlier_users = self.allowed_users.clone().unwrap_or_default();
        visibility.apply(&mut self.allowed_users, |visibility| {
            match visibility.as_str() {
                "public" => Ok(None),
                "private" => Ok(Some(earlier_users)),
                _ => Err(Invalid::new(
                    "visibility",
                    Refusal::unknown_choice(&["public", "private"]),
                )),
            }
        })?;
        if allowed_users.is_keep() {
            return Ok(());
        }
        let users = parse_users(&allowed_users.into_value().unwrap_or_default())?;
        if self.is_private() {
            self.allowed_users = Some(users);
        } else if !users.is_empty() {
            return Err(Invalid::new("allowedUsers", Refusal::NeedsPrivateLink));
        }
        Ok(())
    }

    /// Estimates the memory that the guards hold.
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

pub(crate) fn parse_max_clicks(clicks: i64) -> Result<u64, Invalid> {
    let allowed = u64::try_from(clicks).ok().filter(|clicks| *clicks > 0);
    allowed.ok_or_else(|| {
        Invalid::new(
            "maxClicks",
            Refusal::ClickLimitNotPositive { given: clicks },
        )
    })
}
