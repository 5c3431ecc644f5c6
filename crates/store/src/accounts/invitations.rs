//! Invitations that have not been taken up.

use hoplet_db::{Result, Row};
use hoplet_domain::{Email, InvitationId, Role, UserId, WorkspaceId};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, SelectStatement};

use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "invitations";

#[derive(Clone, Debug)]
pub struct Invitation {
    pub id: InvitationId,
    pub workspace: WorkspaceId,
    pub role: Role,
    /// `None` is for whoever has the link.
    pub email: Option<Email>,
    pub created_by: UserId,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Store {
    pub async fn invitation(
        &self,
        token_hash: &[u8; 32],
        now: Timestamp,
    ) -> Result<Option<Invitation>> {
        self.one(
            select_open(now).and_where(is("token_hash", token_hash.to_vec())),
            read,
        )
        .await
    }

    pub async fn invitations(
        &self,
        workspace: WorkspaceId,
        now: Timestamp,
    ) -> Result<Vec<Invitation>> {
        self.all(
            select_open(now)
                .and_where(is("workspace_id", workspace.0))
                .order_by("created_at", Order::Asc),
            read,
        )
        .await
    }
}

impl Writer {
    pub async fn insert_invitation(
        &mut self,
        invitation: &Invitation,
        token_hash: &[u8; 32],
    ) -> Result<()> {
        let row = [
            ("id", invitation.id.0.into()),
            ("token_hash", token_hash.to_vec().into()),
            ("workspace_id", invitation.workspace.0.into()),
            ("role", invitation.role.as_str().into()),
            (
                "email",
                invitation.email.as_ref().map(Email::to_string).into(),
            ),
            ("created_by", invitation.created_by.0.into()),
            ("created_at", time(invitation.created_at)),
            ("expires_at", time(invitation.expires_at)),
        ];
        self.connection.insert(TABLE, vec![row]).await
    }

    /// Returns whether the workspace had it.
    pub async fn delete_invitation(
        &mut self,
        workspace: WorkspaceId,
        id: InvitationId,
    ) -> Result<bool> {
        self.delete(TABLE, is("id", id.0).and(is("workspace_id", workspace.0)))
            .await
    }
}

fn select_open(now: Timestamp) -> SelectStatement {
    let mut query = select(
        TABLE,
        &[
            "id",
            "workspace_id",
            "role",
            "email",
            "created_by",
            "created_at",
            "expires_at",
        ],
    );
    query
        .and_where(Expr::col("expires_at").gt(time(now)))
        .take()
}

fn read(row: &Row) -> Result<Invitation> {
    Ok(Invitation {
        id: InvitationId(row.get("id")?),
        workspace: WorkspaceId(row.get("workspace_id")?),
        role: row.parsed("role")?,
        email: row.get::<Option<String>>("email")?.map(Email::trusted),
        created_by: UserId(row.get("created_by")?),
        created_at: row.time("created_at")?,
        expires_at: row.time("expires_at")?,
    })
}
