//! Invitations.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct InviteRequest {
    #[schema(pattern = "^(owner|editor|viewer)$")]
    pub role: String,
    /// Only the user with this address can take it up. If the server sends mail, the link is mailed there.
    pub email: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AcceptRequest {
    pub token: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Invitation)]
pub struct InvitationResponse {
    pub id: String,
    pub role: &'static str,
    pub email: Option<String>,
    /// False while its maker is no active owner of the workspace.
    pub usable: bool,
    /// Sign-up is closed and its maker is no administrator, so only someone who has an account can take it up.
    pub needs_account: bool,
    /// The invitation has just been made, and a mail takes it to its address.
    pub mailed: bool,
    /// The link to pass on. Like `token`, it is present only when the invitation has just been made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub expires_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = InvitationList)]
pub struct InvitationListResponse {
    pub invitations: Vec<InvitationResponse>,
}
