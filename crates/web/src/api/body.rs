//! Reading a JSON body within limits of size, time and memory.

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use hoplet_domain::Invalid;
use hoplet_service::Error;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::Problem;
use crate::app::AppState;

/// A large body gets the client time-out once more for each this many bytes.
const BYTES_PER_TIMEOUT: usize = 4 << 20;

/// A body of at most `LIMIT` bytes. Its content type is not checked, as `curl -d` sends a wrong one.
pub(super) struct Body<const LIMIT: usize> {
    bytes: Bytes,
    _memory: OwnedSemaphorePermit,
}

impl<const LIMIT: usize> FromRequest<AppState> for Body<LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, Problem> {
        let too_large = || {
            let detail = format!("the body is larger than the limit of {LIMIT} bytes");
            Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "body_too_large", detail)
        };
        let declared = request.body().size_hint().exact().unwrap_or(LIMIT as u64);
        let size = usize::try_from(declared).ok().filter(|size| *size <= LIMIT).ok_or_else(too_large)?;
        let memory =
            state.body_bytes.clone().try_acquire_many_owned(size as u32).map_err(|_| Error::Overloaded)?;

        let time = state.client_timeout.saturating_mul(1 + (size / BYTES_PER_TIMEOUT) as u32);
        match timeout(time, Limited::new(request.into_body(), LIMIT).collect()).await {
            Ok(Ok(body)) => Ok(Self { bytes: body.to_bytes(), _memory: memory }),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(error)) => Err(Problem::malformed(format!("the body cannot be read: {error}"))),
            Err(_) => Err(Problem::new(
                StatusCode::REQUEST_TIMEOUT,
                "request_timeout",
                "the body arrived too slowly",
            )),
        }
    }
}

impl<const LIMIT: usize> Body<LIMIT> {
    /// Any error in the syntax is a 400. Only then are the fields looked at, where errors are 422.
    pub(super) fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Problem> {
        let text = self.bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.bytes);
        let not_json = |error| Problem::malformed(format!("the body is not valid JSON: {error}"));
        let whole: &serde_json::value::RawValue = serde_json::from_slice(text).map_err(not_json)?;
        if !whole.get().starts_with('{') {
            return Err(Problem::malformed("the body must be a JSON object"));
        }
        Ok(read_fields("body", &mut serde_json::Deserializer::from_slice(text))?)
    }
}

/// Reads one link's fields. `serde` alone would also take an array, filling them by position.
pub(super) fn read_object<T: DeserializeOwned>(whole: &str, value: &Value) -> Result<T, Invalid> {
    if !value.is_object() {
        return Err(Invalid::new(whole, "must be a JSON object"));
    }
    read_fields(whole, value)
}

/// `whole` names the input in a refusal that concerns no single field.
pub(super) fn read_fields<'de, T: Deserialize<'de>>(
    whole: &str,
    input: impl Deserializer<'de>,
) -> Result<T, Invalid> {
    serde_path_to_error::deserialize(input).map_err(|error| {
        let field = if error.path().iter().len() == 0 { whole.to_owned() } else { error.path().to_string() };
        Invalid::new(field, error.into_inner().to_string())
    })
}
