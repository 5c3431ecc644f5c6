//! Signing up, in and out, and setting a password.

use hoplet_domain::{
    Email, Invalid, Password, PasswordHash, Refusal, Requester, Role, User, limits, named_enum,
};
use hoplet_store::{Purpose, Writer};
use jiff::Timestamp;
use serde_json::json;

use super::tokens::{SESSION_PREFIX, Token, hash_of};
use super::users::{label, newcomer};
use crate::access::{Credential, Permission};
use crate::rates::PasswordAttempt;
use crate::{Actor, Error, Result, Service};

const WRONG: Error = Error::Unauthenticated(Refusal::WrongCredentials);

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

pub struct Session {
    /// It cannot be shown again.
    pub token: String,
    pub expires_at: Timestamp,
    /// A browser that shows it when it signs in again is not held up by other people's wrong passwords.
    pub browser_token: String,
}

impl Service {
    pub fn is_sign_up_open(&self) -> bool {
        self.config.sign_up == SignUp::Open
    }

    /// With an invitation's token, the new user also joins its workspace.
    pub async fn sign_up(
        &self,
        email: &str,
        password: Password,
        invitation: Option<&str>,
        requester: Requester,
    ) -> Result<Session> {
        let email = Email::parse("email", email)?;
        match invitation {
            Some(token) => {
                self.require_way_in(&self.invitation_for(token, Some(&email)).await?.inviter)?
            }
            None if self.is_sign_up_open() => {}
            None => return Err(Error::Forbidden(Refusal::SignUpClosed)),
        }
        password.check(limits::FEWEST_ACCOUNT_PASSWORD_CHARS)?;
        self.limiters.sign_ups.take(requester, self.now())?;
        let password = Some(
            self.hash_password(password, limits::FEWEST_ACCOUNT_PASSWORD_CHARS)
                .await?,
        );

        let mut writer = self.store.write().await?;
        let mut user = User {
            password,
            ..newcomer(email, self.now())
        };
        if let Some(token) = invitation {
            let offer = self.take_up_invitation(&mut writer, token, &user).await?;
            user.is_trusted = offer.inviter.is_trusted;
            // Any other owner could invite themselves under someone else's address.
            user.is_email_verified =
                offer.inviter.is_administrator && offer.invitation.email.is_some();
        }
        self.register(&mut writer, &user).await?;
        self.start_session(writer, &user, "user.sign_up").await
    }

    /// `browser_token` is that of an earlier session in the same browser.
    pub async fn sign_in(
        &self,
        email: &str,
        password: Password,
        requester: Requester,
        browser_token: Option<&str>,
    ) -> Result<Session> {
        let email = Email::parse("email", email)?;
        let hash = self
            .store
            .user_with_email(&email)
            .await?
            .and_then(|user| user.password);
        let expected_token = self.browser_token(email.as_str(), hash.as_ref());
        let is_known_browser = browser_token
            .is_some_and(|token| blake3::Hash::from_hex(token).ok() == Some(expected_token));
        let attempt = PasswordAttempt {
            requester,
            name: email.as_str(),
            hash: hash.as_ref(),
            is_known_browser,
        };
        if !self.verify_password(password, attempt).await? {
            return Err(WRONG);
        }
        let writer = self.store.write().await?;
        // Read again, as a reset in the meantime must shut out whoever knew the old one.
        let user = self
            .store
            .user_with_email(&email)
            .await?
            .filter(|user| user.password == hash)
            .ok_or(WRONG)?;
        self.start_session(writer, &user, "user.sign_in").await
    }

    pub async fn sign_out(&self, actor: &Actor) -> Result<()> {
        let session = own_session(actor)?;
        let mut writer = self.store.write().await?;
        writer.delete_token(Purpose::Session, &session).await?;
        self.memory.commit(writer).await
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
        let wrong = || Invalid::new("currentPassword", Refusal::WrongCurrentPassword).into();
        let attempt = PasswordAttempt {
            requester,
            name: label(&checked),
            hash: checked.password.as_ref(),
            is_known_browser: false,
        };
        if !self.verify_password(current, attempt).await? {
            return Err(wrong());
        }
        let password = Some(
            self.hash_password(new, limits::FEWEST_ACCOUNT_PASSWORD_CHARS)
                .await?,
        );
        let mut writer = self.store.write().await?;
        let user = Some(self.user(actor.user).await?)
            .filter(|user| user.password == checked.password)
            .ok_or_else(wrong)?;
        writer
            .update_user(
                &user,
                &User {
                    password,
                    ..user.clone()
                },
            )
            .await?;
        writer.delete_tokens(user.id, Some(&session)).await?;
        writer.audit(actor.did_globally(
            "user.change_password",
            label(&user),
            json!({}),
            self.now(),
        ));
        self.memory.commit(writer).await
    }

    /// Whose password a reset link would set.
    pub async fn reset_user(&self, token: &str) -> Result<User> {
        let reset = self
            .store
            .token(Purpose::Reset, &hash_of(token), self.now())
            .await?;
        self.user(reset.ok_or(Error::Spent(Refusal::ResetLinkSpent))?.0)
            .await
    }

    /// All of the user's sessions and other reset links end.
    pub async fn reset_password(&self, token: &str, new: Password) -> Result<Session> {
        self.reset_user(token).await?;
        let password = Some(
            self.hash_password(new, limits::FEWEST_ACCOUNT_PASSWORD_CHARS)
                .await?,
        );
        let mut writer = self.store.write().await?;
        let before = self.reset_user(token).await?;
        let user = User {
            password,
            ..before.clone()
        };
        writer.update_user(&before, &user).await?;
        writer.delete_tokens(user.id, None).await?;
        self.start_session(writer, &user, "user.set_password").await
    }

    /// Every user can own a workspace, so with sign-up closed theirs must not be a way round it.
    pub(super) fn require_way_in(&self, inviter: &User) -> Result<()> {
        if inviter.is_administrator || matches!(self.config.sign_up, SignUp::Invite | SignUp::Open)
        {
            return Ok(());
        }
        Err(Error::Forbidden(Refusal::InvitationNeedsAccount))
    }

    /// Commits `writer`, with `action` in the audit log.
    pub(super) async fn start_session(
        &self,
        mut writer: Writer,
        user: &User,
        action: &str,
    ) -> Result<Session> {
        self.require_good_standing(user).await?;
        let (token, expires_at) = (
            Token::new(SESSION_PREFIX),
            self.now() + limits::SESSION_LIFETIME,
        );
        writer
            .insert_token(Purpose::Session, &token.hash, user.id, expires_at)
            .await?;
        let actor = Actor::new(
            user,
            user.home,
            Role::Owner,
            Credential::Session(token.hash),
        );
        writer.audit(actor.did_globally(action, label(user), json!({}), self.now()));
        self.memory.commit(writer).await?;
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
    fn browser_token(&self, email: &str, password: Option<&PasswordHash>) -> blake3::Hash {
        let password = password.map_or("", |hash| &hash.0);
        self.keyed_hash(
            "hoplet known browsers",
            format!("{email}\n{password}").as_bytes(),
        )
        .into()
    }
}

fn own_session(actor: &Actor) -> Result<[u8; 32]> {
    actor.may(Permission::ManageAccount)?;
    let Credential::Session(hash) = actor.credential else {
        return Err(Error::NotFound(Refusal::SessionNotFound));
    };
    Ok(hash)
}
