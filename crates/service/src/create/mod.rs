//! Creating links: check each request, then hand them to the committer.

mod committer;
mod naming;
mod retry;

use hoplet_domain::{CodeStyle, Invalid, Link, LinkDraft, Name, Naming, NewLink, limits};
use tokio::sync::oneshot;

pub(crate) use self::committer::Committer;
use self::committer::Reply;
pub use self::retry::{Answer, Retry};
use crate::{Actor, Error, Result, Service};

#[derive(Clone, Debug)]
pub struct Created {
    pub link: Link,
    /// The link was there already, and the request asked for `reuse`.
    pub reused: bool,
}

impl Service {
    /// Gives one outcome for each draft, in order, once all new links are on disk. A draft that the
    /// caller could not read is passed as its error, and keeps its place.
    pub async fn create_links(
        &self,
        actor: &Actor,
        drafts: Vec<Result<LinkDraft, Invalid>>,
    ) -> Result<Vec<Result<Created>>> {
        let (reply, outcomes) = oneshot::channel();
        self.submit(actor, drafts, Reply::Outcomes(reply))?;
        outcomes.await.unwrap_or(Err(Error::Overloaded))
    }

    /// Like [`Self::create_links`], but the rendered answer is committed with the links, and the
    /// same request gets it again instead of making more.
    pub async fn create_links_once(
        &self,
        actor: &Actor,
        drafts: Vec<Result<LinkDraft, Invalid>>,
        retry: Retry<'_>,
    ) -> Result<Answer> {
        let (reply, answer) = oneshot::channel();
        self.submit(actor, drafts, Reply::Recorded(self.recording(actor, retry)?, reply))?;
        answer.await.unwrap_or(Err(Error::Overloaded))
    }

    fn submit(&self, actor: &Actor, drafts: Vec<Result<LinkDraft, Invalid>>, reply: Reply) -> Result<()> {
        if !(1..=limits::BATCH_LINKS).contains(&drafts.len()) {
            let reason = format!("must hold from 1 to {} links, not {}", limits::BATCH_LINKS, drafts.len());
            return Err(Invalid::new("links", reason).into());
        }
        let links = drafts.into_iter().map(|draft| self.check_draft(draft?)).collect();
        self.committer.submit(*actor, links, reply)
    }

    fn check_draft(&self, draft: LinkDraft) -> Result<NewLink, Invalid> {
        let domain = self.find_domain(draft.domain.as_deref())?;
        let link = draft.check(domain, &self.config.schemes, self.now())?;
        if let Naming::Alias(code) = &link.naming {
            self.refuse_loop(&Name::new(domain, code.clone(), CodeStyle::Custom), &link.options)?;
        }
        Ok(link)
    }
}
