//! One order from an ACME authority, with the challenge HTTP-01.

use std::pin::Pin;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use hoplet_domain::limits;
use hoplet_store::{IssuedCertificate, Lock};
use instant_acme::{
    Account, AuthorizationStatus, BodyWrapper, BytesResponse, ChallengeType, HttpClient,
    Identifier, Key, NewOrder, Order, OrderStatus, RetryPolicy,
};
use rustls::pki_types::PrivatePkcs8KeyDer;

use super::room::{AcmeConfig, Certificates};
use crate::kernel::{Error, RequestFailure, client_for, read_body};

/// The key is in Base64. It is all that is needed to find the account again, at any authority.
const ACCOUNT_KEY_BOOKMARK: &str = "acme account key";
const POLLING: RetryPolicy = RetryPolicy::new()
    .backoff(1.5)
    .timeout(limits::ACME_ORDER_TIMEOUT);

pub(super) struct OrderFailure {
    pub cause: String,
    /// The authority could not be reached or was out of order, and has counted nothing against its limits.
    pub is_outage: bool,
}

/// It sends the requests like all others, with the same proxy and roots.
struct AcmeClient(reqwest::Client);

impl Certificates {
    pub(super) async fn order(
        &self,
        config: &AcmeConfig,
        host: &str,
    ) -> Result<IssuedCertificate, OrderFailure> {
        let mut order = self.open_order(config, host).await?;
        let issued = self.complete_order(&mut order, host).await;
        // From here on, a validation or a certificate may have been counted.
        issued.map_err(|failure| OrderFailure::refusal(failure.cause))
    }

    async fn open_order(&self, config: &AcmeConfig, host: &str) -> Result<Order, OrderFailure> {
        let client = client_for(&config.directory, limits::ACME_REQUEST_TIMEOUT)
            .map_err(|failure| OrderFailure::refusal(failure.0))?;
        let pkcs8 = self.account_key().await?;
        let key = Key::from_pkcs8_der(pkcs8.clone_key())?;
        let (account, _) = Account::builder_with_http(Box::new(AcmeClient(client)))
            .create_from_key((key, pkcs8.into()), config.directory.to_string())
            .await?;
        if let Some(email) = &config.email {
            account
                .update_contacts(&[&format!("mailto:{email}")])
                .await?;
        }
        let identifiers = [Identifier::Dns(host.into())];
        Ok(account.new_order(&NewOrder::new(&identifiers)).await?)
    }

    async fn complete_order(
        &self,
        order: &mut Order,
        host: &str,
    ) -> Result<IssuedCertificate, OrderFailure> {
        let mut authorizations = order.authorizations();
        while let Some(authorization) = authorizations.next().await {
            let mut authorization = authorization?;
            if authorization.status == AuthorizationStatus::Valid {
                continue;
            }
            let mut challenge = authorization
                .challenge(ChallengeType::Http01)
                .ok_or_else(|| OrderFailure::refusal("the authority offers no HTTP challenge"))?;
            let answer = challenge.key_authorization();
            self.publish_challenge(host, &challenge.token, answer.as_str())
                .await?;
            challenge.set_ready().await?;
        }
        match order.poll_ready(&POLLING).await {
            Ok(OrderStatus::Ready) => {}
            outcome => {
                // The challenge tells more than the order does.
                require_no_failed_challenge(order).await?;
                outcome?;
                return Err(OrderFailure::refusal("the authority has refused the order"));
            }
        }
        let private_key = order.finalize().await?;
        Ok(IssuedCertificate {
            host: host.into(),
            revision: rand::random(),
            chain: order.poll_certificate(&POLLING).await?,
            private_key,
        })
    }

    async fn publish_challenge(&self, host: &str, token: &str, answer: &str) -> Result<(), Error> {
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction.set_challenge(host, token, answer).await?;
        transaction.commit().await
    }

    async fn account_key(&self) -> Result<PrivatePkcs8KeyDer<'static>, Error> {
        loop {
            let stored: String = self.kernel.store.bookmark(ACCOUNT_KEY_BOOKMARK).await?;
            if !stored.is_empty() {
                let bytes = BASE64_STANDARD.decode(stored).map_err(Error::internal)?;
                return Ok(bytes.into());
            }
            let (_, pkcs8) = Key::generate_pkcs8().map_err(Error::internal)?;
            let encoded = BASE64_STANDARD.encode(pkcs8.secret_pkcs8_der());
            let mut transaction = self.kernel.begin(Lock::None).await?;
            transaction
                .move_bookmark(ACCOUNT_KEY_BOOKMARK, &stored, &encoded)
                .await?;
            transaction.commit().await?;
        }
    }
}

async fn require_no_failed_challenge(order: &mut Order) -> Result<(), instant_acme::Error> {
    let mut authorizations = order.authorizations();
    while let Some(authorization) = authorizations.next().await {
        for challenge in &authorization?.refresh().await?.challenges {
            if let Some(problem) = &challenge.error {
                return Err(problem.clone().into());
            }
        }
    }
    Ok(())
}

impl OrderFailure {
    pub(super) fn refusal(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            is_outage: false,
        }
    }
}

impl From<instant_acme::Error> for OrderFailure {
    fn from(error: instant_acme::Error) -> Self {
        match error {
            instant_acme::Error::Api(problem) => Self {
                is_outage: problem.status.is_some_and(|status| status >= 500),
                cause: problem
                    .detail
                    .clone()
                    .unwrap_or_else(|| problem.to_string()),
            },
            other => Self {
                cause: format!("the certificate authority gives no usable answer: {other}"),
                is_outage: true,
            },
        }
    }
}

impl From<Error> for OrderFailure {
    fn from(error: Error) -> Self {
        Self {
            cause: error.to_string(),
            is_outage: true,
        }
    }
}

impl HttpClient for AcmeClient {
    fn request(
        &self,
        request: http::Request<BodyWrapper<Bytes>>,
    ) -> Pin<Box<dyn Future<Output = Result<BytesResponse, instant_acme::Error>> + Send>> {
        let client = self.0.clone();
        Box::pin(async move {
            send(&client, request.map(reqwest::Body::wrap))
                .await
                .map_err(|failure| instant_acme::Error::Other(failure.into()))
        })
    }
}

async fn send(
    client: &reqwest::Client,
    request: http::Request<reqwest::Body>,
) -> Result<BytesResponse, RequestFailure> {
    let response = client.execute(request.try_into()?).await?;
    let (mut parts, ()) = http::Response::new(()).into_parts();
    parts.status = response.status();
    parts.headers = response.headers().clone();
    let body = Bytes::from(read_body(response).await?);
    Ok(BytesResponse {
        parts,
        body: Box::new(body),
    })
}
