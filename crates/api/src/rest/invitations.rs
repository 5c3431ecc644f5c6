//! Invitations.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{
    AcceptRequest, InvitationListResponse, InvitationResponse, InviteRequest, WorkspaceResponse,
};
use hoplet_domain::{InvitationId, PublicUrl};
use hoplet_service::ListedInvitation;
use hoplet_web::{AppState, Caller, Problem, Sent};

use super::parameters::IdPath;

/// List the open invitations
#[utoipa::path(get, path = "/api/invitations", tag = "Workspace", responses(
    (status = 200, description = "The invitations.", body = InvitationListResponse),
))]
pub(super) async fn list_invitations(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<InvitationListResponse>, Problem> {
    let invitations = state.app().accounts.invitations(&actor).await?.into_iter();
    let show = |invitation| invitation_response(invitation, None, state.app().public_url());
    Ok(Json(InvitationListResponse {
        invitations: invitations.map(show).collect(),
    }))
}

/// Invite someone
#[utoipa::path(post, path = "/api/invitations", tag = "Workspace", request_body = InviteRequest, responses(
    (status = 201, description = "A link that works once, for 7 days.", body = InvitationResponse),
    (status = 409, description = "The workspace is a personal one."),
))]
pub(super) async fn create_invitation(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<InviteRequest>,
) -> Result<(StatusCode, Json<InvitationResponse>), Problem> {
    let (invitation, token) = state
        .app()
        .accounts
        .invite(&actor, &request.role, request.email.as_deref())
        .await?;
    Ok((
        StatusCode::CREATED,
        Json(invitation_response(
            invitation,
            Some(token),
            state.app().public_url(),
        )),
    ))
}

/// Withdraw an invitation
#[utoipa::path(delete, path = "/api/invitations/{id}", tag = "Workspace", params(IdPath), responses(
    (status = 204, description = "Withdrawn."),
    (status = 404, description = "There is no such invitation."),
))]
pub(super) async fn withdraw_invitation(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
) -> Result<StatusCode, Problem> {
    state
        .app()
        .accounts
        .withdraw_invitation(&actor, InvitationId(id))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Take up an invitation
///
/// It needs a session. Someone without an account signs up with the token instead.
#[utoipa::path(post, path = "/api/invitations/accept", tag = "Workspace", request_body = AcceptRequest, responses(
    (status = 200, description = "The workspace that was joined.", body = WorkspaceResponse),
    (status = 409, description = "The caller is a member already."),
    (status = 410, description = "The invitation has been used or has expired."),
))]
pub(super) async fn accept_invitation(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<AcceptRequest>,
) -> Result<Json<WorkspaceResponse>, Problem> {
    Ok(Json(
        state
            .app()
            .accounts
            .accept_invitation(&actor, &request.token)
            .await?
            .into(),
    ))
}

pub fn invitation_response(
    listed: ListedInvitation,
    token: Option<String>,
    public_url: &PublicUrl,
) -> InvitationResponse {
    let ListedInvitation {
        invitation,
        is_usable,
        needs_account,
        is_mailed,
    } = listed;
    InvitationResponse {
        usable: is_usable,
        mailed: is_mailed,
        needs_account,
        id: invitation.id.0.to_string(),
        role: invitation.role.as_str(),
        email: invitation.email.map(|email| email.to_string()),
        url: token
            .as_ref()
            .map(|token| hoplet_service::invitation_url(public_url, token)),
        token,
        expires_at: invitation.expires_at,
        created_at: invitation.created_at,
    }
}
