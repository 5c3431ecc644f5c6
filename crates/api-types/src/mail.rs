//! What users ask to be mailed.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ForgotPasswordRequest {
    pub email: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfirmAddressRequest {
    pub token: String,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MailChoices {
    /// The weekly digest.
    pub digest: Option<bool>,
    /// Notices of broken destinations, failing webhooks and, for administrators, reports, backups and certificates.
    pub notices: Option<bool>,
}
