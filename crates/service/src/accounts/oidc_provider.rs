//! Talking to the identity provider.

use std::pin::Pin;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hoplet_domain::{PublicUrl, Refusal, limits};
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreGenderClaim, CoreProviderMetadata,
};
use openidconnect::{
    AsyncHttpClient, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RequestTokenError, Scope, TokenResponse,
    UserInfoClaims,
};

use serde_json::json;

use super::admission::{AllowedPeople, ExtraClaims};
use crate::kernel::{Error, RequestFailure, Result, client_for, read_body};

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

#[derive(Clone)]
pub struct OidcConfig {
    /// The issuer must be as the provider spells it, down to a trailing slash.
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub allowed: AllowedPeople,
}

pub(crate) struct Oidc {
    pub(super) config: OidcConfig,
    issuer: IssuerUrl,
    redirect: RedirectUrl,
    http: Http,
}

struct Http(reqwest::Client);

/// What the provider says of the person.
pub(super) struct Claims {
    /// A hash of the issuer and the subject.
    pub identity: [u8; 32],
    pub email: Option<String>,
    pub is_email_verified: bool,
    pub extra: ExtraClaims,
}

impl Oidc {
    pub(crate) fn new(config: OidcConfig, public_url: &PublicUrl) -> Result<Self> {
        let bad = |cause: String| Error::Setting("HOPLET_OIDC_ISSUER", cause);
        let issuer =
            IssuerUrl::new(config.issuer.clone()).map_err(|error| bad(error.to_string()))?;
        let redirect = RedirectUrl::new(format!("{public_url}/-/oidc/callback"))
            .map_err(|error| bad(error.to_string()))?;
        let http =
            Http(client_for(issuer.url(), limits::OIDC_TIMEOUT).map_err(|failure| bad(failure.0))?);
        Ok(Self {
            config,
            issuer,
            redirect,
            http,
        })
    }

    pub(crate) async fn probe(&self) -> Result<(), String> {
        self.discover().await.map(drop).map_err(|failure| failure.0)
    }

    pub(super) async fn sign_in_url(
        &self,
        [state, nonce, verifier]: [String; 3],
    ) -> Result<String> {
        let metadata = self.discover().await.map_err(provider_failed)?;
        let scopes = self.scopes(&metadata);
        let client = self.client(metadata);
        let (url, ..) = client
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                || CsrfToken::new(state),
                || Nonce::new(nonce),
            )
            .add_scopes(scopes)
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(
                &PkceCodeVerifier::new(verifier),
            ))
            .url();
        Ok(url.into())
    }

    /// Discovery runs each time. That is rare enough, and never meets a key that has been rotated
    /// out.
    async fn discover(&self) -> Result<CoreProviderMetadata, RequestFailure> {
        CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http)
            .await
            .map_err(cause)
    }

    fn scopes(&self, metadata: &CoreProviderMetadata) -> Vec<Scope> {
        let mut scopes = vec![Scope::new("email".into())];
        if !self.config.allowed.groups.is_empty() {
            // Providers give the groups under one of these, and some refuse a scope that they do
            // not list.
            let supported = metadata.scopes_supported().into_iter().flatten();
            scopes.extend(
                supported
                    .filter(|scope| ["groups", "profile"].contains(&scope.as_str()))
                    .cloned(),
            );
        }
        scopes
    }

    fn client(&self, metadata: CoreProviderMetadata) -> Client {
        let OidcConfig {
            client_id,
            client_secret,
            ..
        } = self.config.clone();
        let client = CoreClient::from_provider_metadata(
            metadata,
            ClientId::new(client_id),
            client_secret.map(ClientSecret::new),
        );
        client.set_redirect_uri(self.redirect.clone())
    }

    pub(super) async fn claims(
        &self,
        code: &str,
        nonce: String,
        verifier: String,
    ) -> Result<Claims> {
        let failed =
            |error: &dyn std::error::Error| provider_failed(RequestFailure::caused_by(error));
        let client = self.client(self.discover().await.map_err(provider_failed)?);
        let exchange = client
            .exchange_code(AuthorizationCode::new(code.into()))
            .map_err(|error| failed(&error))?;
        let exchange = exchange
            .set_pkce_verifier(PkceCodeVerifier::new(verifier))
            .request_async(&self.http);
        let tokens = exchange.await.map_err(|error| match error {
            RequestTokenError::ServerResponse(answer) => provider_declined(&answer.to_string()),
            other => failed(&other),
        })?;
        let id_token = tokens
            .id_token()
            .ok_or_else(|| provider_failed(RequestFailure("it sent no ID token".into())))?;
        // Zitadel adds its project as an audience. The authorised party then names the client that the token is for.
        let verifier = client
            .id_token_verifier()
            .set_other_audience_verifier_fn(|_| true);
        let claims = id_token
            .claims(&verifier, &Nonce::new(nonce))
            .map_err(|error| token_refused(error.to_string()))?;
        let is_for_us = match claims.authorized_party() {
            Some(party) => party.as_str() == self.config.client_id,
            None => claims.audiences().len() == 1,
        };
        if !is_for_us {
            return Err(token_refused("it was issued to another client".into()));
        }

        let mut extra = extra_claims_in(&id_token.to_string()).unwrap_or_default();
        let mut email = claims.email().map(|email| email.to_string());
        let is_domain_verified =
            [json!(true), json!("true"), json!("1"), json!(1)].contains(&extra.is_domain_verified);
        let mut is_verified = claims
            .email_verified()
            .or(is_domain_verified.then_some(true));
        // The standard lets a provider keep these out of the token.
        let lacks_email = email.is_none() || is_verified.is_none();
        let lacks_groups = !self.config.allowed.groups.is_empty() && extra.groups.is_null();
        if (lacks_email || lacks_groups)
            && let Ok(request) = client.user_info(
                tokens.access_token().clone(),
                Some(claims.subject().clone()),
            )
        {
            let info: UserInfoClaims<ExtraClaims, CoreGenderClaim> = request
                .request_async(&self.http)
                .await
                .map_err(|error| failed(&error))?;
            if lacks_email && let Some(address) = info.email() {
                email = Some(address.to_string());
                is_verified = info.email_verified();
            }
            if lacks_groups {
                extra.groups = info.additional_claims().groups.clone();
            }
        }
        let is_private_account = email
            .as_ref()
            .is_some_and(|email| extra.is_private_google_account(self.issuer.as_str(), email));
        // This hash is stored format.
        let identity = blake3::hash(
            format!("{}\n{}", self.issuer.as_str(), claims.subject().as_str()).as_bytes(),
        );
        Ok(Claims {
            identity: identity.into(),
            email,
            is_email_verified: is_verified == Some(true) && !is_private_account,
            extra,
        })
    }
}

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = RequestFailure;
    type Future = Pin<Box<dyn Future<Output = Result<HttpResponse, RequestFailure>> + Send + 'c>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let response = self.0.execute(request.try_into()?).await?;
            let mut answer = HttpResponse::default();
            (*answer.status_mut(), *answer.headers_mut()) =
                (response.status(), response.headers().clone());
            *answer.body_mut() = read_body(response).await?;
            Ok(answer)
        })
    }
}

/// The token must have been verified.
fn extra_claims_in(id_token: &str) -> Option<ExtraClaims> {
    let payload = BASE64_URL_SAFE_NO_PAD
        .decode(id_token.split('.').nth(1)?)
        .ok()?;
    serde_json::from_slice(&payload).ok()
}

fn cause(error: impl std::error::Error) -> RequestFailure {
    RequestFailure::caused_by(&error)
}

pub(super) fn provider_declined(answer: &str) -> Error {
    let printable = answer.chars().map(|character| {
        if character.is_control() {
            ' '
        } else {
            character
        }
    });
    let cause: String = printable.take(limits::PROVIDER_ERROR_CHARS).collect();
    tracing::warn!(cause, "the identity provider declined a sign-in");
    Error::Forbidden(Refusal::ProviderDeclined { cause })
}

fn token_refused(cause: String) -> Error {
    tracing::warn!(cause, "the identity provider's token was refused");
    Error::Forbidden(Refusal::ProviderTokenRefused { cause })
}

fn provider_failed(cause: RequestFailure) -> Error {
    tracing::warn!(%cause, "a sign-in failed at the identity provider");
    Error::Unavailable(Refusal::ProviderUnavailable)
}
