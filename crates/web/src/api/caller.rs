//! Who is calling. The API reads no cookie, so no other site can call it in a user's name.

use std::net::IpAddr;
use std::sync::{Arc, OnceLock};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use hoplet_domain::{Invalid, WorkspaceId};
use hoplet_service::{Actor, Allowance, Error};

use super::Problem;
use crate::app::AppState;
use crate::visitor::{Address, bearer_token};

const WORKSPACE_HEADER: &str = "Hoplet-Workspace";

pub(crate) struct Caller(pub Actor);

/// A caller who is checked again and again, so that a stream ends with their right to it.
#[derive(Clone)]
pub struct Reader {
    pub actor: Actor,
    token: String,
    workspace: Option<WorkspaceId>,
    address: IpAddr,
}

/// On a route that needs no key.
pub(crate) struct Anyone(pub IpAddr);

/// Where the caller's standing with the rate limit is left, for the answer's headers.
pub(super) type AllowanceSlot = Arc<OnceLock<Allowance>>;

impl Reader {
    pub async fn new(
        state: &AppState,
        token: &str,
        workspace: Option<WorkspaceId>,
        address: IpAddr,
    ) -> Result<Self, Error> {
        let actor = state.node.authenticate(token, workspace, address).await?;
        Ok(Self { actor, token: token.into(), workspace, address })
    }

    pub(super) async fn check_again(&self, state: &AppState) -> Result<(), Error> {
        self.actor_by_now(state).await?.may_read_clicks()
    }

    pub(super) async fn actor_by_now(&self, state: &AppState) -> Result<Actor, Error> {
        state.node.authenticate(&self.token, self.workspace, self.address).await
    }
}

impl Caller {
    /// For the compatible APIs, which each have their own place for the key.
    pub(crate) async fn with_key(request: &mut Parts, state: &AppState, key: &str) -> Result<Self, Problem> {
        let Ok(Address(address)) = Address::from_request_parts(request, state).await;
        let actor = state.node.authenticate(key.trim(), None, address).await?;
        count(request, state, Some(&actor), address).map(|()| Self(actor))
    }
}

impl FromRequestParts<AppState> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, state: &AppState) -> Result<Self, Problem> {
        Reader::from_request_parts(request, state).await.map(|reader| Self(reader.actor))
    }
}

impl FromRequestParts<AppState> for Reader {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, state: &AppState) -> Result<Self, Problem> {
        let Ok(Address(address)) = Address::from_request_parts(request, state).await;
        let missing =
            Error::Unauthenticated("send an API key as 'Authorization: Bearer KEY' or 'X-Api-Key: KEY'");
        let token = bearer_token(&request.headers).ok_or(missing)?;
        let workspace = request.headers.get(WORKSPACE_HEADER).map(|value| {
            let id = value.to_str().ok().and_then(|id| id.parse().ok()).map(WorkspaceId);
            id.ok_or_else(|| Invalid::new(WORKSPACE_HEADER, "is not a workspace's id"))
        });
        let reader = Self::new(state, token, workspace.transpose()?, address).await?;
        count(request, state, Some(&reader.actor), address).map(|()| reader)
    }
}

impl FromRequestParts<AppState> for Anyone {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, state: &AppState) -> Result<Self, Problem> {
        let Ok(Address(address)) = Address::from_request_parts(request, state).await;
        count(request, state, None, address).map(|()| Self(address))
    }
}

fn count(request: &Parts, state: &AppState, actor: Option<&Actor>, address: IpAddr) -> Result<(), Problem> {
    let allowance = state.node.count_request(actor, address)?;
    if let Some((slot, allowance)) = request.extensions.get::<AllowanceSlot>().zip(allowance) {
        slot.get_or_init(|| allowance);
    }
    Ok(())
}
