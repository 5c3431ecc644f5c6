//! What administrators have blocked.

use hoplet_db::{Result, Row};
use hoplet_domain::{BlockId, named_enum};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, SelectStatement};

use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{PageWindow, Store, Writer};

const TABLE: &str = "blocks";

named_enum! {
    pub enum BlockKind {
        Link = "link",
        Domain = "domain",
        User = "user",
        Network = "network",
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub id: BlockId,
    pub kind: BlockKind,
    /// A link's or a user's id, a host or a network.
    pub target: String,
    /// The target as people know it.
    pub label: String,
    pub reason: Option<String>,
    pub created_at: Timestamp,
}

impl Store {
    pub async fn block(&self, id: BlockId) -> Result<Option<Block>> {
        self.one(select_blocks().and_where(is("id", id.0)), read)
            .await
    }

    pub async fn block_on(&self, kind: BlockKind, target: &str) -> Result<Option<Block>> {
        self.one(
            select_blocks().and_where(is("kind", kind.as_str()).and(is("target", target))),
            read,
        )
        .await
    }

    pub async fn blocks(&self, window: PageWindow) -> Result<Vec<Block>> {
        self.newest(&mut select_blocks(), window, read).await
    }

    pub async fn count_blocks(&self) -> Result<u64> {
        self.count(TABLE, Expr::val(true)).await
    }

    pub async fn blocked_targets(&self) -> Result<Vec<(BlockKind, String)>> {
        self.all(&select(TABLE, &["kind", "target"]), |row| {
            Ok((row.parsed("kind")?, row.get("target")?))
        })
        .await
    }
}

impl Writer {
    pub async fn insert_block(&mut self, block: &Block) -> Result<()> {
        self.invalidations.policy = true;
        self.invalidations.access |= block.kind == BlockKind::User;
        let row = [
            ("id", block.id.0.into()),
            ("kind", block.kind.as_str().into()),
            ("target", block.target.as_str().into()),
            ("label", block.label.as_str().into()),
            ("reason", block.reason.clone().into()),
            ("created_at", time(block.created_at)),
        ];
        self.connection.insert(TABLE, vec![row]).await
    }

    pub async fn delete_block(&mut self, id: BlockId) -> Result<()> {
        self.invalidations.policy = true;
        self.delete(TABLE, is("id", id.0)).await?;
        Ok(())
    }
}

fn select_blocks() -> SelectStatement {
    select(
        TABLE,
        &["id", "kind", "target", "label", "reason", "created_at"],
    )
}

fn read(row: &Row) -> Result<Block> {
    Ok(Block {
        id: BlockId(row.get("id")?),
        kind: row.parsed("kind")?,
        target: row.get("target")?,
        label: row.get("label")?,
        reason: row.get("reason")?,
        created_at: row.time("created_at")?,
    })
}
