//! Blocking a link, a destination's domain, a user or a network.

use hoplet_domain::{
    BlockId, Code, DomainId, Invalid, Link, LinkId, Network, limits, parse_listed_host,
    without_trailing_punctuation,
};
use hoplet_store::{Block, BlockKind, Holder, Purge};
use serde_json::json;

use crate::access::Permission;
use crate::accounts::{label, new_id, refuse_lockout};
use crate::{Account, Actor, Error, PageRequest, Paged, Result, Service};

impl Service {
    /// `target` is a short URL or a code, a domain, an e-mail address or a network. Blocking the same
    /// again changes nothing.
    pub async fn block(
        &self,
        actor: &Actor,
        kind: &str,
        target: &str,
        reason: Option<&str>,
    ) -> Result<Block> {
        actor.may(Permission::Administer)?;
        let (kind, reason) = (BlockKind::parse("kind", kind)?, parse_remark("reason", reason)?);
        let invalid = |reason| Invalid::new("target", reason);
        let mut writer = self.store.write().await?;
        let (target, label) = match kind {
            BlockKind::Link => {
                let link = self.link_of_anyone(target).await?;
                writer.resolve_reports(link.id).await?;
                (link.id.0.to_string(), self.policy().domains.short_url(&link.name))
            }
            BlockKind::User => {
                let user = self.account(Account::Email(target)).await?;
                refuse_lockout(actor, user.id)?;
                writer.delete_tokens(user.id, None).await?;
                writer.pause_webhooks_of(user.id, None).await?;
                (user.id.0.to_string(), label(&user).into())
            }
            BlockKind::Domain => {
                Invalid::check_text("target", target, limits::HOST_BYTES, &[])?;
                let host = parse_listed_host(target).map_err(invalid)?;
                Invalid::check_text("target", &host, limits::HOST_BYTES, &[])?;
                (host.clone(), host)
            }
            BlockKind::Network => {
                let network = target.trim().parse::<Network>().map_err(invalid)?.to_string();
                (network.clone(), network)
            }
        };
        if let Some(block) = self.store.block_on(kind, &target).await? {
            return self.memory.commit(writer).await.map(|()| block);
        }
        if self.store.count_blocks().await? >= limits::BLOCKS {
            return Err(Error::LimitReached("blocks", limits::BLOCKS as usize));
        }
        let block = Block { id: BlockId(new_id()), kind, target, label, reason, created_at: self.now() };
        writer.insert_block(&block).await?;
        if kind != BlockKind::Network {
            let link = block.target.parse().ok().filter(|_| kind == BlockKind::Link).map(LinkId);
            writer.add_purge(Purge { link, changed_at: self.now() }).await?;
        }
        let details = json!({"kind": kind.as_str(), "reason": block.reason});
        writer.audit(actor.did_globally("block.create", &block.label, details, self.now()));
        self.memory.commit(writer).await.map(|()| block)
    }

    pub async fn blocks(&self, actor: &Actor, page: &PageRequest) -> Result<Paged<Block>> {
        actor.may(Permission::Administer)?;
        page.read(|window| self.store.blocks(window), |block| (block.created_at, block.id.0)).await
    }

    pub async fn unblock(&self, actor: &Actor, id: BlockId) -> Result<()> {
        actor.may(Permission::Administer)?;
        let mut writer = self.store.write().await?;
        let block = self.store.block(id).await?.ok_or(Error::NotFound("block"))?;
        writer.delete_block(id).await?;
        writer.audit(actor.did_globally(
            "block.delete",
            block.label,
            json!({"kind": block.kind.as_str()}),
            self.now(),
        ));
        self.memory.commit(writer).await
    }

    /// Takes a short URL as a visitor would paste it, or a code on the default domain.
    pub(crate) async fn link_of_anyone(&self, typed: &str) -> Result<Link> {
        let (typed, policy) = (typed.trim(), self.policy());
        let located = |url: &str| policy.domains.locate_text(url).map(|(domain, code)| (domain.id, code));
        let bare = || Some((DomainId::DEFAULT, Code::parse(typed)?));
        let not_found = || Error::LinkNotFound(typed.chars().take(limits::ALIAS_CHARS).collect());
        let (domain, code) = located(typed)
            .or_else(|| located(&format!("https://{typed}")))
            .or_else(bare)
            .ok_or_else(not_found)?;
        let trimmed = Code::parse(without_trailing_punctuation(code.as_str()).trim_end_matches('+'));
        for code in [code.clone()].into_iter().chain(trimmed.filter(|trimmed| *trimmed != code)) {
            if let Some(link) = self.holder(domain, &code).await?.and_then(Holder::into_link) {
                return Ok(link);
            }
        }
        Err(not_found())
    }
}

/// Free text, which may be left out.
pub(crate) fn parse_remark(field: &str, typed: Option<&str>) -> Result<Option<String>, Invalid> {
    let text = typed.unwrap_or_default().trim();
    Invalid::check_text(field, text, limits::REASON_CHARS, &['\n', '\r', '\t'])?;
    Ok((!text.is_empty()).then(|| text.into()))
}
