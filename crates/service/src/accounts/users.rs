//! What administrators do with users.

use hoplet_domain::{
    Email, Invalid, MailPreferences, Refusal, User, UserId, Workspace, WorkspaceId, limits,
};
use hoplet_store::{Lock, TokenPurpose};
use jiff::Timestamp;
use serde_json::json;

use super::room::Accounts;
use crate::kernel::{
    Actor, Error, PageRequest, Paged, Permission, Result, Token, Transaction, new_id,
};

/// How a user is named in a request.
#[derive(Clone, Copy)]
pub enum Account<'a> {
    Id(UserId),
    Email(&'a str),
}

impl<'a> Account<'a> {
    /// It takes an id or an address.
    pub fn parse(typed: &'a str) -> Self {
        typed
            .parse()
            .map_or(Self::Email(typed), |id| Self::Id(UserId(id)))
    }
}

/// `None` keeps a value.
#[derive(Clone, Copy, Debug, Default)]
pub struct UserChanges {
    pub is_administrator: Option<bool>,
    pub is_trusted: Option<bool>,
    pub is_disabled: Option<bool>,
    pub is_email_verified: Option<bool>,
    pub requires_second_factor: Option<bool>,
}

/// A link with which a user sets a password, once.
pub struct PasswordReset {
    pub email: Email,
    /// It cannot be shown again.
    pub token: String,
    pub expires_at: Timestamp,
}

impl Accounts {
    /// The user has no password until they follow a reset link.
    pub async fn create_user(
        &self,
        actor: &Actor,
        email: &str,
        is_administrator: bool,
    ) -> Result<User> {
        actor.may(Permission::ManageUsers)?;
        let new_user = new_user(Email::parse("email", email)?, self.kernel.now());
        let user = User {
            is_administrator,
            is_trusted: true,
            is_email_verified: true,
            ..new_user
        };
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        self.register(&mut transaction, &user).await?;
        transaction.audit_globally(
            actor,
            "user.create",
            label(&user),
            json!({"administrator": is_administrator}),
        );
        transaction.commit().await?;
        Ok(user)
    }

    pub async fn users(&self, actor: &Actor, page: &PageRequest) -> Result<Paged<User>> {
        actor.may(Permission::Administer)?;
        page.read(
            |window| self.kernel.store.users(window),
            |user| (user.created_at, user.id.0),
        )
        .await
    }

    pub async fn edit_user(
        &self,
        actor: &Actor,
        account: Account<'_>,
        changes: UserChanges,
    ) -> Result<User> {
        actor.may(Permission::ManageUsers)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let before = self.account(account).await?;
        let after = User {
            is_administrator: changes.is_administrator.unwrap_or(before.is_administrator),
            is_trusted: changes.is_trusted.unwrap_or(before.is_trusted),
            is_disabled: changes.is_disabled.unwrap_or(before.is_disabled),
            is_email_verified: changes
                .is_email_verified
                .unwrap_or(before.is_email_verified),
            requires_second_factor: changes
                .requires_second_factor
                .unwrap_or(before.requires_second_factor),
            ..before.clone()
        };
        if after.is_disabled || !after.is_administrator {
            refuse_lockout(actor, after.id)?;
        }
        if after.is_disabled {
            transaction.delete_tokens(after.id, None).await?;
            transaction.pause_webhooks_of(after.id, None).await?;
        }
        transaction.update_user(&before, &after).await?;
        let details = json!({"administrator": after.is_administrator, "trusted": after.is_trusted, "disabled": after.is_disabled, "verified": after.is_email_verified, "requireTwoFactor": after.requires_second_factor});
        transaction.audit_globally(actor, "user.edit", label(&after), details);
        transaction.commit().await?;
        Ok(after)
    }

    /// The user's earlier reset links end.
    pub async fn create_reset(&self, actor: &Actor, account: Account<'_>) -> Result<PasswordReset> {
        actor.may(Permission::ManageUsers)?;
        let user = self.account(account).await?;
        let email = user
            .email
            .clone()
            .ok_or(Error::Conflict(Refusal::AdministratorWithoutAddress))?;
        let token = Token::new("");
        let expires_at = self.kernel.now() + limits::RESET_LIFETIME;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        // The only way to connect the account anew when the provider has changed.
        transaction.set_identity(user.id, None).await?;
        for purpose in [TokenPurpose::Reset, TokenPurpose::MailedReset] {
            transaction.delete_tokens_for(purpose, user.id).await?;
        }
        transaction
            .insert_token(TokenPurpose::Reset, &token.hash, user.id, expires_at)
            .await?;
        transaction.audit_globally(actor, "user.reset", label(&user), json!({}));
        transaction.commit().await?;
        Ok(PasswordReset {
            email,
            token: token.text,
            expires_at,
        })
    }

    /// Stores a new user with their personal workspace.
    pub(super) async fn register(&self, transaction: &mut Transaction, user: &User) -> Result<()> {
        if let Some(email) = &user.email
            && self.kernel.store.user_with_email(email).await?.is_some()
        {
            return Err(Error::EmailTaken);
        }
        transaction.insert_user(user).await?;
        let home = Workspace {
            id: user.home,
            name: "Personal".into(),
            is_personal: true,
            created_at: user.created_at,
        };
        Ok(transaction.insert_workspace(&home, user.id).await?)
    }

    pub(crate) async fn account(&self, account: Account<'_>) -> Result<User> {
        let user = match account {
            Account::Id(id) => self.user(id).await?,
            Account::Email(typed) => self.user_with_email(&Email::parse("email", typed)?).await?,
        };
        if user.is_deleted {
            return Err(Error::NotFound(Refusal::UserNotFound));
        }
        Ok(user)
    }

    pub(crate) async fn user(&self, id: UserId) -> Result<User> {
        self.kernel
            .store
            .user(id)
            .await?
            .ok_or(Error::NotFound(Refusal::UserNotFound))
    }

    pub(super) async fn user_with_email(&self, email: &Email) -> Result<User> {
        let unknown = || {
            Invalid::new(
                "email",
                Refusal::UnknownUser {
                    email: email.to_string(),
                },
            )
            .into()
        };
        self.kernel
            .store
            .user_with_email(email)
            .await?
            .ok_or_else(unknown)
    }
}

/// A user about whom nothing is known yet.
pub(super) fn new_user(email: Email, now: Timestamp) -> User {
    User {
        id: UserId(new_id()),
        email: Some(email),
        home: WorkspaceId(new_id()),
        password: None,
        is_email_verified: false,
        is_administrator: false,
        is_trusted: false,
        is_disabled: false,
        requires_second_factor: false,
        second_factor: None,
        mail_preferences: MailPreferences::default(),
        digest_due_at: None,
        is_deleted: false,
        created_at: now,
    }
}

pub(crate) fn unverified_address(field: &str, email: &Email) -> Invalid {
    Invalid::new(
        field,
        Refusal::UnverifiedUser {
            email: email.to_string(),
        },
    )
}

pub(crate) fn label(user: &User) -> &str {
    user.email
        .as_ref()
        .map_or("built-in administrator", Email::as_str)
}

/// Neither an administrator nor the command line may be left without a way back in.
pub(crate) fn refuse_lockout(actor: &Actor, user: UserId) -> Result<()> {
    if user == actor.user || user == UserId::ADMINISTRATOR {
        return Err(Error::Conflict(Refusal::WouldLockOut));
    }
    Ok(())
}
