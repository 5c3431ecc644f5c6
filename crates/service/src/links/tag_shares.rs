//! Keeping a tag's share from showing a later tag of the same name.
//!
//! A tag exists for as long as a link has it. Its share is suspended with its last link, and goes
//! on only if links that had the tag by then are restored before another link takes the name.

use hoplet_domain::{Link, LinkId};
use hoplet_store::Share;
use jiff::Timestamp;

use crate::kernel::{Result, Transaction};

/// `edited` are one workspace's links as they were before an edit that `transaction` has stored.
pub(crate) async fn follow_edits(
    transaction: &mut Transaction,
    edited: &[Link],
    now: Timestamp,
) -> Result<()> {
    let Some(tagged) = edited.iter().find(|link| !link.options.tags.is_empty()) else {
        return Ok(());
    };
    let tags: Vec<_> = edited
        .iter()
        .map(|link| link.options.folded_tags())
        .collect();
    for share in transaction.shares_of_tags(Some(tagged.workspace)).await? {
        let tag = share.folded_tag().unwrap_or_default();
        let links = edited
            .iter()
            .zip(&tags)
            .filter(|(_, tags)| tags.contains(&tag))
            .map(|(link, _)| link);
        let links: Vec<_> = links.collect();
        match share.suspended_at {
            _ if links.is_empty() => {}
            None => suspend_if_unused(transaction, &share, now).await?,
            Some(since) => resume_if_restored(transaction, &share, &links, since).await?,
        }
    }
    Ok(())
}

/// The sweep takes tags away too, with the links that it clears out.
pub(crate) async fn suspend_unused(transaction: &mut Transaction, now: Timestamp) -> Result<()> {
    for share in transaction.shares_of_tags(None).await? {
        if share.suspended_at.is_none() {
            suspend_if_unused(transaction, &share, now).await?;
        }
    }
    Ok(())
}

async fn suspend_if_unused(
    transaction: &mut Transaction,
    share: &Share,
    now: Timestamp,
) -> Result<()> {
    if !transaction
        .is_tag_in_use(
            share.workspace,
            &share.folded_tag().unwrap_or_default(),
            &[],
        )
        .await?
    {
        transaction
            .set_share_suspension(share.id, Some(now))
            .await?;
    }
    Ok(())
}

async fn resume_if_restored(
    transaction: &mut Transaction,
    share: &Share,
    links: &[&Link],
    since: Timestamp,
) -> Result<()> {
    let had_the_tag = |link: &&&Link| {
        link.deleted_at
            .is_some_and(|deleted_at| deleted_at <= since)
    };
    let earlier_links: Vec<LinkId> = links
        .iter()
        .filter(had_the_tag)
        .map(|link| link.id)
        .collect();
    let tag = share.folded_tag().unwrap_or_default();
    if transaction
        .is_tag_in_use(share.workspace, &tag, &[])
        .await?
        && !transaction
            .is_tag_in_use(share.workspace, &tag, &earlier_links)
            .await?
        && !transaction
            .was_tag_in_use_after(share.workspace, &tag, since)
            .await?
    {
        transaction.set_share_suspension(share.id, None).await?;
    }
    Ok(())
}
