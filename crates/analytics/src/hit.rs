//! What a request saw, before anything is made of it.

use hoplet_domain::{DomainId, LinkId, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

/// A visit that reached a link. It borrows from the request, so queueing it allocates nothing.
#[derive(Serialize, Deserialize)]
pub struct Hit<'a> {
    pub owner: Owner,
    /// Milliseconds since 1970.
    pub at: i64,
    #[serde(borrow)]
    pub visitor: Visitor<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Owner {
    pub workspace: WorkspaceId,
    pub domain: DomainId,
    pub link: LinkId,
}

/// Header values are bytes as they came, and empty where absent.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Visitor<'a> {
    pub is_head: bool,
    pub is_prefetch: bool,
    #[serde(with = "serde_bytes")]
    pub user_agent: &'a [u8],
    #[serde(with = "serde_bytes")]
    pub referrer: &'a [u8],
}

impl Visitor<'_> {
    pub(crate) fn cut_to_limits(self) -> Self {
        Self {
            user_agent: cut(self.user_agent, limits::USER_AGENT_BYTES),
            referrer: cut(self.referrer, limits::REFERRER_BYTES),
            ..self
        }
    }
}

fn cut(bytes: &[u8], limit: usize) -> &[u8] {
    &bytes[..bytes.len().min(limit)]
}
