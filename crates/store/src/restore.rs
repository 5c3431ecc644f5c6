//! Making a restored database safe to use.

use hoplet_db::Result;
use hoplet_domain::{DomainId, NameKey};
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
        // Without its changes, no node can vouch for anything that a cache holds.
        for table in ["tokens", "invitations", "changes"] {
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
        writer.number().await?.commit().await
    }
}
