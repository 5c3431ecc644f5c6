//! Signing in through OpenID Connect: the code flow, with PKCE.

use hoplet_domain::{Email, Refusal, User};
use hoplet_store::{Lock, SessionOrigin};

use super::admission::SignUp;
use super::oidc_provider::{Claims, Oidc, provider_declined};
use super::room::Accounts;
use super::sessions::{Session, SignInClient};
use super::users::new_user;
use crate::kernel::{Actor, Error, Permission, Result, Token, Transaction};

/// The browser keeps `secret` in a cookie and goes to `url`.
pub struct OidcAttempt {
    pub url: String,
    pub secret: String,
}

/// What the provider sends the browser back with. A parameter that is absent is empty.
pub struct OidcAnswer<'a> {
    pub state: &'a str,
    pub code: &'a str,
    pub error: &'a str,
    pub error_description: &'a str,
}

impl Accounts {
    pub fn has_oidc(&self) -> bool {
        self.oidc.is_some()
    }

    /// State, nonce and verifier all derive from the attempt's secret, so nothing is stored for
    /// one.
    pub async fn begin_oidc(&self) -> Result<OidcAttempt> {
        let oidc = self.oidc()?;
        let secret = Token::new("").text;
        let url = oidc.sign_in_url(self.derive_from(&secret)).await?;
        Ok(OidcAttempt { url, secret })
    }

    /// `signed_in` is the browser's session, if it has one, and `invitation` the token of one to
    /// take up.
    pub async fn finish_oidc(
        &self,
        secret: &str,
        answer: OidcAnswer<'_>,
        signed_in: Option<&Actor>,
        invitation: Option<&str>,
        client: &SignInClient,
    ) -> Result<Session> {
        let [our_state, nonce, verifier] = self.derive_from(secret);
        if blake3::hash(answer.state.as_bytes()) != blake3::hash(our_state.as_bytes()) {
            return Err(Error::Forbidden(Refusal::SignInStateWrong));
        }
        // This comes after the state, or a link could put any words on our page.
        if answer.code.is_empty() {
            let parts = [answer.error, answer.error_description];
            let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
            return Err(provider_declined(&parts.join(": ")));
        }
        let claims = self.oidc()?.claims(answer.code, nonce, verifier).await?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let user = match self
            .kernel
            .store
            .user_with_identity(&claims.identity)
            .await?
        {
            Some(user) => user,
            None => {
                self.first_sign_in(&mut transaction, claims, signed_in, invitation)
                    .await?
            }
        };
        // The provider answers for a second factor.
        let origin = SessionOrigin {
            is_single_sign_on: true,
            ..client.origin()
        };
        self.start_session(transaction, &user, "user.sign_in", origin)
            .await
    }

    async fn first_sign_in(
        &self,
        transaction: &mut Transaction,
        claims: Claims,
        signed_in: Option<&Actor>,
        invitation: Option<&str>,
    ) -> Result<User> {
        let email = claims.email.as_deref();
        let email = Email::parse(
            "email",
            email.ok_or(Error::Forbidden(Refusal::ProviderSentNoAddress))?,
        )?;
        let user = match self.kernel.store.user_with_email(&email).await? {
            Some(user) => {
                self.connect_account(transaction, &user, &claims, signed_in)
                    .await?;
                user
            }
            None => {
                self.create_account(transaction, email, &claims, invitation)
                    .await?
            }
        };
        transaction
            .set_identity(user.id, Some(&claims.identity))
            .await?;
        Ok(user)
    }

    /// The address alone connects the two only if both sides have verified it. Otherwise either
    /// could be an impostor's, so the user must be signed in already.
    async fn connect_account(
        &self,
        transaction: &mut Transaction,
        user: &User,
        claims: &Claims,
        signed_in: Option<&Actor>,
    ) -> Result<()> {
        let refuse = |refusal| Err(Error::Forbidden(refusal));
        if self.kernel.store.has_identity(user.id).await? {
            return refuse(Refusal::AccountOfOtherIdentity);
        }
        let is_signed_in = signed_in.is_some_and(|actor| {
            actor.user == user.id && actor.may(Permission::ManageAccount).is_ok()
        });
        if !is_signed_in && !claims.is_email_verified {
            return refuse(Refusal::UnverifiedAddressHasAccount);
        }
        if !is_signed_in && !user.is_email_verified {
            return refuse(Refusal::AccountNeedsPasswordFirst);
        }
        if claims.is_email_verified && !user.is_email_verified {
            let verified = User {
                is_email_verified: true,
                ..user.clone()
            };
            transaction.update_user(user, &verified).await?;
        }
        Ok(())
    }

    async fn create_account(
        &self,
        transaction: &mut Transaction,
        email: Email,
        claims: &Claims,
        invitation: Option<&str>,
    ) -> Result<User> {
        let refuse = |refusal| Err(Error::Forbidden(refusal));
        let config = &self.oidc()?.config;
        let would_admit =
            |email| self.sign_up == SignUp::Oidc && config.allowed.includes(email, &claims.extra);
        let is_admitted = would_admit(Some(&email).filter(|_| claims.is_email_verified));
        let mut user = User {
            is_email_verified: claims.is_email_verified,
            is_trusted: is_admitted,
            ..new_user(email.clone(), self.kernel.now())
        };
        match (invitation, self.sign_up) {
            (Some(token), _) => {
                let offer = self.use_invitation(transaction, token, &user).await?;
                if !is_admitted {
                    self.require_inviter_may_add_users(&offer.inviter)?;
                }
                user.is_trusted = offer.inviter.is_trusted;
                user.is_email_verified |= offer.verifies_address();
            }
            (None, SignUp::Closed | SignUp::Invite) => return refuse(Refusal::NoAccount),
            (None, SignUp::Open) => {}
            (None, SignUp::Oidc) if is_admitted => {}
            (None, SignUp::Oidc) if would_admit(Some(&email)) => {
                return refuse(Refusal::ProviderDidNotVerifyAddress);
            }
            (None, SignUp::Oidc) => return refuse(Refusal::NotAdmitted),
        }
        self.register(transaction, &user).await?;
        if !user.is_email_verified {
            self.mail_confirmation(transaction, &user).await?;
        }
        Ok(user)
    }

    fn derive_from(&self, secret: &str) -> [String; 3] {
        let derive = |purpose| {
            blake3::Hash::from(self.kernel.secrets.keyed_hash(purpose, secret.as_bytes()))
                .to_string()
        };
        [
            "hoplet oidc state",
            "hoplet oidc nonce",
            "hoplet oidc verifier",
        ]
        .map(derive)
    }

    fn oidc(&self) -> Result<&Oidc> {
        self.oidc
            .as_ref()
            .ok_or(Error::NotFound(Refusal::IdentityProviderNotFound))
    }
}
