//! The links that users have mailed to themselves: for a forgotten password, and to confirm their address.

use hoplet_domain::{Email, MailPreferences, Refusal, User, limits};
use hoplet_store::{Lock, MailKind, TokenPurpose};
use serde_json::json;
use tokio::time::sleep;

use super::room::Accounts;
use super::sessions::SignInClient;
use super::token_urls::{confirmation_url, reset_url};
use super::users::label;
use crate::kernel::{Actor, Error, Letter, Permission, Result, Token, Transaction, hash_of};

impl Accounts {
    /// The outcome is the same whether or not the account exists.
    pub async fn request_reset(&self, email: &str, client: &SignInClient) -> Result<()> {
        self.require_mail()?;
        let email = Email::parse("email", email)?;
        let limiter = &self.kernel.limiters.reset_requests;
        limiter.take(client.requester, self.kernel.now())?;
        let (mailed, ()) = tokio::join!(
            self.mail_reset(&email, client),
            sleep(limits::RESET_REQUEST_TIME)
        );
        mailed
    }

    /// Earlier links stay good, so a stranger's requests take nothing from the user.
    async fn mail_reset(&self, email: &Email, client: &SignInClient) -> Result<()> {
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let Some(user) = self.kernel.store.user_with_email(email).await? else {
            return Ok(());
        };
        // A password would be a way round the provider, which may have ended the account.
        let belongs_to_provider = self.has_oidc() && user.password.is_none();
        if belongs_to_provider || !self.is_in_good_standing(&user).await? {
            return Ok(());
        }
        let mut preferences = user.mail_preferences.clone();
        if preferences.language.is_empty() {
            preferences.language.clone_from(&client.language);
        }
        self.mail_link(
            &mut transaction,
            &user,
            &preferences,
            TokenPurpose::MailedReset,
        )
        .await?;
        transaction.commit().await
    }

    pub async fn request_confirmation(&self, actor: &Actor) -> Result<()> {
        actor.may(Permission::ManageAccount)?;
        self.require_mail()?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let user = self.user(actor.user).await?;
        if !user.is_email_verified && !self.mail_confirmation(&mut transaction, &user).await? {
            let limit = limits::REQUESTED_MAILS_PER_DAY;
            return Err(Error::LimitReached(Refusal::MailLimit { limit }));
        }
        transaction.commit().await
    }

    pub(super) async fn mail_confirmation(
        &self,
        transaction: &mut Transaction,
        user: &User,
    ) -> Result<bool> {
        self.mail_link(
            transaction,
            user,
            &user.mail_preferences,
            TokenPurpose::Confirmation,
        )
        .await
    }

    /// It needs the user's session too. Otherwise a mailbox's owner, or its scanner, could confirm an account that a stranger has made.
    pub async fn confirm_address(&self, actor: &Actor, token: &str) -> Result<()> {
        actor.may(Permission::ManageAccount)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let before = self.user(actor.user).await?;
        let hash = hash_of(token);
        let found = self
            .kernel
            .store
            .token(TokenPurpose::Confirmation, &hash, self.kernel.now());
        match found.await? {
            Some((user, _)) if user == before.id => {}
            Some(_) => return Err(Error::Forbidden(Refusal::ConfirmationForOtherUser)),
            None if before.is_email_verified => return Ok(()),
            None => return Err(Error::Spent(Refusal::ConfirmationLinkSpent)),
        }
        let after = User {
            is_email_verified: true,
            ..before.clone()
        };
        transaction.update_user(&before, &after).await?;
        transaction
            .delete_tokens_for(TokenPurpose::Confirmation, after.id)
            .await?;
        transaction.audit_globally(actor, "user.confirm_address", label(&after), json!({}));
        transaction.commit().await
    }

    async fn mail_link(
        &self,
        transaction: &mut Transaction,
        user: &User,
        preferences: &MailPreferences,
        purpose: TokenPurpose,
    ) -> Result<bool> {
        let Some(recipient) = &user.email else {
            return Ok(false);
        };
        let token = Token::new("");
        let site = self.kernel.public_url();
        let (kind, url) = match purpose {
            TokenPurpose::MailedReset => (MailKind::Reset, reset_url(site, &token.text)),
            _ => (MailKind::Confirmation, confirmation_url(site, &token.text)),
        };
        let letter = Letter {
            kind,
            recipient,
            preferences,
            asked_by: None,
            values: vec![("url", url)],
        };
        let is_sent = transaction.send_mail(letter).await?;
        if is_sent {
            let expires_at = self.kernel.now() + limits::RESET_LIFETIME;
            transaction
                .insert_token(purpose, &token.hash, user.id, expires_at)
                .await?;
        }
        Ok(is_sent)
    }

    pub(super) fn require_mail(&self) -> Result<()> {
        if !self.kernel.sends_mail() {
            return Err(Error::Conflict(Refusal::MailNotSetUp));
        }
        Ok(())
    }
}
