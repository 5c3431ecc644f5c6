//! Starting a session, signing up and out, and setting a password.

use hoplet_domain::{
    Email, Invalid, Password, PasswordHash, Refusal, Requester, Role, User, limits,
};
use hoplet_redirect::PasswordAttempt;
use hoplet_store::{Lock, SessionOrigin, TokenPurpose};
use jiff::Timestamp;
use serde_json::json;

use super::admission::SignUp;
use super::own_sessions::own_session;
use super::room::Accounts;
use super::users::{label, new_user};
use crate::kernel::{
    Actor, Credential, Error, Result, SESSION_PREFIX, Token, Transaction, hash_of,
};

/// The browser or program that asks for a session.
#[derive(Clone, Default)]
pub struct SignInClient {
    pub requester: Requester,
    pub user_agent: String,
    /// The language in which it shows pages.
    pub language: String,
    /// An earlier session in the same browser has left it.
    pub browser_token: Option<String>,
}

pub struct Session {
    /// It cannot be shown again.
    pub token: String,
    pub expires_at: Timestamp,
    /// A browser that shows it when it signs in again is not held up by other people's wrong
    /// passwords.
    pub browser_token: String,
}

impl SignInClient {
    pub(super) fn origin(&self) -> SessionOrigin {
        let user_agent = self.user_agent.chars();
        SessionOrigin {
            user_agent: user_agent.take(limits::SESSION_USER_AGENT_CHARS).collect(),
            is_single_sign_on: false,
        }
    }
}

impl Accounts {
    pub fn is_sign_up_open(&self) -> bool {
        self.sign_up == SignUp::Open
    }

    /// With an invitation's token, the new user also joins its workspace.
    pub async fn sign_up(
        &self,
        email: &str,
        password: Password,
        invitation: Option<&str>,
        client: &SignInClient,
    ) -> Result<Session> {
        let email = Email::parse("email", email)?;
        match invitation {
            Some(token) => self.require_inviter_may_add_users(
                &self.invitation_for(token, Some(&email)).await?.inviter,
            )?,
            None if self.is_sign_up_open() => {}
            None => return Err(Error::Forbidden(Refusal::SignUpClosed)),
        }
        password.check(limits::FEWEST_ACCOUNT_PASSWORD_CHARS)?;
        self.kernel
            .limiters
            .sign_ups
            .take(client.requester, self.kernel.now())?;
        let password = Some(
            self.hash_password(password, limits::FEWEST_ACCOUNT_PASSWORD_CHARS)
                .await?,
        );

        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let mut user = User {
            password,
            ..new_user(email, self.kernel.now())
        };
        if let Some(token) = invitation {
            let offer = self.use_invitation(&mut transaction, token, &user).await?;
            user.is_trusted = offer.inviter.is_trusted;
            user.is_email_verified = offer.verifies_address();
        }
        user.mail_preferences.language.clone_from(&client.language);
        self.register(&mut transaction, &user).await?;
        if !user.is_email_verified {
            self.mail_confirmation(&mut transaction, &user).await?;
        }
        self.start_session(transaction, &user, "user.sign_up", client.origin())
            .await
    }

    pub async fn sign_out(&self, actor: &Actor) -> Result<()> {
        let session = own_session(actor)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        transaction
            .delete_token(TokenPurpose::Session, &session)
            .await?;
        transaction.commit().await
    }

    /// The user's other sessions end.
    pub async fn change_password(
        &self,
        actor: &Actor,
        current: Password,
        new: Password,
        requester: Requester,
    ) -> Result<()> {
        let session = own_session(actor)?;
        new.check(limits::FEWEST_ACCOUNT_PASSWORD_CHARS)?;
        let checked = self.user(actor.user).await?;
        self.confirm_password(&checked, "currentPassword", current, requester)
            .await?;
        let password = Some(
            self.hash_password(new, limits::FEWEST_ACCOUNT_PASSWORD_CHARS)
                .await?,
        );
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let user = Some(self.user(actor.user).await?)
            .filter(|user| user.password == checked.password)
            .ok_or_else(|| Invalid::new("currentPassword", Refusal::WrongCurrentPassword))?;
        transaction
            .update_user(
                &user,
                &User {
                    password,
                    ..user.clone()
                },
            )
            .await?;
        transaction.delete_tokens(user.id, Some(&session)).await?;
        transaction.audit_globally(actor, "user.change_password", label(&user), json!({}));
        transaction.commit().await
    }

    /// Checks the password of a user who is signed in. `field` names it in a refusal.
    pub(super) async fn confirm_password(
        &self,
        user: &User,
        field: &str,
        password: Password,
        requester: Requester,
    ) -> Result<()> {
        let attempt = PasswordAttempt {
            requester,
            name: label(user),
            hash: user.password.as_ref(),
            is_known_browser: false,
        };
        if !self.verify_password(password, attempt).await? {
            return Err(Invalid::new(field, Refusal::WrongCurrentPassword).into());
        }
        Ok(())
    }

    /// Whose password a reset link would set.
    pub async fn reset_user(&self, token: &str) -> Result<User> {
        Ok(self.find_reset(token).await?.0)
    }

    async fn find_reset(&self, token: &str) -> Result<(User, TokenPurpose)> {
        let hash = hash_of(token);
        for purpose in [TokenPurpose::Reset, TokenPurpose::MailedReset] {
            if let Some((user, _)) = self
                .kernel
                .store
                .token(purpose, &hash, self.kernel.now())
                .await?
            {
                return Ok((self.user(user).await?, purpose));
            }
        }
        Err(Error::Spent(Refusal::ResetLinkSpent))
    }

    /// All of the user's sessions and other reset links end. A second factor stays, and `code` must pass it.
    pub async fn reset_password(
        &self,
        token: &str,
        new: Password,
        code: &str,
        client: &SignInClient,
    ) -> Result<Session> {
        self.reset_user(token).await?;
        let password = Some(
            self.hash_password(new, limits::FEWEST_ACCOUNT_PASSWORD_CHARS)
                .await?,
        );
        let transaction = self.kernel.begin(Lock::Both).await?;
        let (mut before, purpose) = self.find_reset(token).await?;
        let mut transaction = self
            .pass_second_factor(transaction, &mut before, code, Error::Unauthenticated)
            .await?;
        let mut user = User {
            password,
            ..before.clone()
        };
        // A stranger may have made the account, and must keep no way in once the address's owner has come.
        if purpose == TokenPurpose::MailedReset && !before.is_email_verified {
            user.is_email_verified = true;
            transaction.set_identity(user.id, None).await?;
            transaction.delete_api_keys_made_by(user.id).await?;
        }
        transaction.update_user(&before, &user).await?;
        transaction.delete_tokens(user.id, None).await?;
        self.start_session(transaction, &user, "user.set_password", client.origin())
            .await
    }

    /// Every user can own a workspace, so with sign-up closed theirs must not be a way round it.
    pub fn may_add_users(&self, inviter: &User) -> bool {
        inviter.is_administrator || matches!(self.sign_up, SignUp::Invite | SignUp::Open)
    }

    pub(super) fn require_inviter_may_add_users(&self, inviter: &User) -> Result<()> {
        if self.may_add_users(inviter) {
            return Ok(());
        }
        Err(Error::Forbidden(Refusal::InvitationNeedsAccount))
    }

    /// Commits `transaction`, with `action` in the audit log.
    pub(super) async fn start_session(
        &self,
        mut transaction: Transaction,
        user: &User,
        action: &str,
        origin: SessionOrigin,
    ) -> Result<Session> {
        self.require_good_standing(user).await?;
        let token = Token::new(SESSION_PREFIX);
        let expires_at = self.kernel.now() + origin.lifetime();
        transaction
            .insert_session(&token.hash, user.id, expires_at, &origin)
            .await?;
        let actor = Actor::new(
            user,
            user.home,
            Role::Owner,
            Credential::Session(token.hash),
        );
        transaction.audit_globally(&actor, action, label(user), json!({}));
        transaction.commit().await?;
        let browser_token = self
            .browser_token(label(user), user.password.as_ref())
            .to_string();
        Ok(Session {
            token: token.text,
            expires_at,
            browser_token,
        })
    }

    /// It ends with the password, and so does what a former holder of that could gain by it.
    pub(super) fn browser_token(
        &self,
        email: &str,
        password: Option<&PasswordHash>,
    ) -> blake3::Hash {
        let password = password.map_or("", |hash| &hash.0);
        self.kernel
            .secrets
            .keyed_hash(
                "hoplet known browsers",
                format!("{email}\n{password}").as_bytes(),
            )
            .into()
    }
}
