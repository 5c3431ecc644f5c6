//! Making a restored database safe to use.

use hoplet_db::Result;
use hoplet_domain::{ClickKey, DomainId, NameKey, WorkspaceId};
use jiff::Timestamp;
use sea_query::Expr;

use crate::{Invalidations, Lock, Purge, Store};

impl Store {
    /// A restored database lacks whatever was handed out or ended after its backup.
    #[expect(
        clippy::disallowed_methods,
        reason = "no node has this database open yet"
    )]
    pub async fn reset_after_restore(&self, now: Timestamp) -> Result<()> {
        let mut writer = self.write(Lock::Both).await?;
        // Any session, reset link or invitation may have been ended since.
        // A waiting mail has probably been sent.
        // Without its changes, no node can vouch for anything that a cache holds.
        for table in ["tokens", "invitations", "mails", "changes"] {
            writer.delete(table, Expr::val(true)).await?;
        }
        let epoch = NameKey {
            domain: DomainId::DEFAULT,
            folded: "".into(),
        };
        writer.invalidations = Invalidations {
            names: vec![epoch],
            policy: true,
            access: true,
        };
        writer
            .add_purge(Purge {
                link: None,
                changed_at: now,
            })
            .await?;
        writer.number().await?.commit().await?;
        // This one has the time limit of the caller's lane.
        let mut writer = self.write(Lock::None).await?;
        writer.mark_all_clicks_changed().await?;
        writer.number().await?.commit().await
    }

    /// Reports in a backup can have a conversion that came after the links were read. Its click is checked like all others.
    #[expect(
        clippy::disallowed_methods,
        reason = "no node has this database open yet"
    )]
    pub async fn recheck_after_restore(
        &self,
        workspace: WorkspaceId,
        clicks: &[(ClickKey, DomainId)],
        now: Timestamp,
    ) -> Result<()> {
        let mut writer = self.write(Lock::None).await?;
        writer.mark_clicks_changed(workspace, clicks, now).await?;
        writer.number().await?.commit().await
    }
}
