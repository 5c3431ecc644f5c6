//! The named locks under which transactions take turns.

use hoplet_db::{Connection, Dialect, Result, keep_existing};

use crate::columns::is;
use crate::statements::select;

const TABLE: &str = "locks";

/// What a transaction needs to stay true until it commits, whether it reads that itself or through the [`Store`](crate::Store).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// Links with their names, tags, shares and domains. It also covers the keys that exist, as creates charge their quotas.
    Links,
    /// Users, their sessions, workspaces, members, invitations, webhooks, blocks and reports of abuse.
    Accounts,
    Both,
    /// The transaction relies on nothing that it has read. Its statements carry their own conditions.
    None,
}

impl Lock {
    pub(crate) async fn take(self, connection: &mut Connection) -> Result<()> {
        // SQLite has no row locks, but there a transaction already holds the whole file.
        if connection.dialect() == Dialect::Sqlite {
            return Ok(());
        }
        for name in self.names() {
            let mut query = select(TABLE, &["name"]);
            query.and_where(is("name", *name)).lock_exclusive();
            if connection.fetch_optional(&query).await?.is_none() {
                // Writing the row takes its lock too, also if another node has just made it.
                let keep = keep_existing("name");
                connection
                    .upsert(TABLE, vec![[("name", (*name).into())]], Some(keep))
                    .await?;
            }
        }
        Ok(())
    }

    /// Everybody takes them in this order, and the counters last, so nobody waits in a circle.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Links => &["links"],
            Self::Accounts => &["accounts"],
            Self::Both => &["links", "accounts"],
            Self::None => &[],
        }
    }
}
