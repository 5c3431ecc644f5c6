//! Acting on many links, and showing how far that has got.

use crate::utm;
use hoplet_domain::{Invalid, Refusal, WorkspaceId, readable_url};
use hoplet_service::{
    BulkAction, BulkCounts, BulkEdit, BulkOutcome, BulkResult, BulkSelection, ListRequest, Result,
};
use hoplet_web::FormError;

use crate::context::{Context, FormOutcome, unknown_action};
use crate::links::{address_in, key_of};
use crate::typed;

/// A bulk edit that runs as a job, as a page shows it.
pub(crate) struct Progress {
    pub id: i64,
    pub title: String,
    pub done: u64,
    pub total: u64,
    pub is_running: bool,
    pub text: String,
}

/// Deals with the list's buttons. `matching` is the request for all links that the list matches.
pub(super) async fn act(cx: &Context, matching: ListRequest) -> Result<FormOutcome> {
    let tags = || match typed::list(&cx.sent, "tags") {
        tags if tags.is_empty() => Err(Invalid::new("tags", Refusal::NoTagGiven)),
        tags => Ok(tags),
    };
    let action = match cx.action() {
        "delete" => BulkAction::Delete,
        "restore" => BulkAction::Restore,
        "tag" => BulkAction::AddTags(tags()?),
        "untag" => BulkAction::RemoveTags(tags()?),
        "set-utm" => BulkAction::SetUtm(utm::read(&cx.sent)),
        "remove-utm" => BulkAction::RemoveUtm,
        "purge" => return purge(cx).await,
        _ if cx.sent.has("moveTo") => return move_links(cx, selection_of(cx, matching)?).await,
        _ => return act_on_job(cx).await,
    };
    let selection = selection_of(cx, matching)?;
    let outcome = cx
        .app()
        .links
        .edit_in_bulk(cx.actor(), selection, action.clone())
        .await?;
    conclude(cx, &action, outcome)
}

fn selection_of(cx: &Context, matching: ListRequest) -> Result<BulkSelection> {
    Ok(match &cx.sent.all("link")[..] {
        _ if cx.sent.has("allMatches") => BulkSelection::Matching(matching),
        [] => return Err(Invalid::new("link", Refusal::NoLinkSelected).into()),
        keys => BulkSelection::Listed(keys.iter().map(|key| address_in(key)).collect()),
    })
}

async fn move_links(cx: &Context, selection: BulkSelection) -> Result<FormOutcome> {
    let to = WorkspaceId(cx.sent.get("moveTo").parse().unwrap_or_default());
    let pipeline = Some(&cx.state.node.pipeline);
    let moved = cx
        .app()
        .handover
        .move_links(cx.actor(), selection, to, pipeline)
        .await?;
    Ok(FormOutcome::Changed {
        text: cx
            .locale
            .about("links-moved", cx.locale.number(moved.len() as u64)),
        restorable: Vec::new(),
    })
}

/// A purge cannot be undone, so it takes one link at a time.
async fn purge(cx: &Context) -> Result<FormOutcome> {
    let keys = cx.sent.all("link");
    let key = match keys[..] {
        [key] if !cx.sent.has("allMatches") => key,
        _ => return Err(Invalid::new("link", Refusal::PurgeTakesOneLink).into()),
    };
    cx.app()
        .erasure
        .purge(cx.actor(), &address_in(key), &cx.state.node.pipeline)
        .await?;
    Ok(cx.back("purged"))
}

/// Deals with the buttons beside a progress bar.
pub(crate) async fn act_on_job(cx: &Context) -> Result<FormOutcome> {
    match cx.action() {
        "stop-job" => cx.app().links.stop_bulk_edit(cx.actor(), cx.id()).await?,
        "dismiss-job" => {
            cx.app()
                .links
                .dismiss_bulk_edit(cx.actor(), cx.id())
                .await?
        }
        _ => return unknown_action(),
    }
    Ok(FormOutcome::Go(cx.here()))
}

pub(crate) fn conclude(
    cx: &Context,
    action: &BulkAction,
    outcome: BulkOutcome,
) -> Result<FormOutcome> {
    let BulkOutcome::Done(BulkResult {
        counts,
        changed,
        first_failure,
    }) = outcome
    else {
        return Ok(FormOutcome::Go(cx.first_page()));
    };
    let mut text = describe_counts(cx, action, counts);
    match first_failure {
        Some((_, error)) if counts.failed == counts.sum() => return Err(error),
        Some((_, error)) => text = format!("{text} {}", FormError::new(error, &cx.locale).text),
        None => {}
    }
    let restorable = changed
        .iter()
        .filter(|_| matches!(action, BulkAction::Delete))
        .map(|name| key_of(cx, name))
        .collect();
    Ok(FormOutcome::Changed { text, restorable })
}

pub(crate) async fn progress(cx: &Context) -> Result<Vec<Progress>> {
    let edits = cx.app().links.bulk_edits(cx.actor()).await?;
    Ok(edits.iter().map(|edit| progress_of(cx, edit)).collect())
}

fn progress_of(cx: &Context, edit: &BulkEdit) -> Progress {
    let locale = &cx.locale;
    let title = match &edit.action {
        BulkAction::Delete => locale.t("job-delete"),
        BulkAction::Restore => locale.t("job-restore"),
        BulkAction::AddTags(tags) => locale.about("job-add-tags", tags.join(", ")),
        BulkAction::RemoveTags(tags) => locale.about("job-remove-tags", tags.join(", ")),
        BulkAction::UndoKey { .. } => locale.t("job-undo-key"),
        BulkAction::SetUtm(_) | BulkAction::RemoveUtm => locale.t("job-utm"),
        BulkAction::ReplaceTag { from, to: None } => locale.about("job-remove-tags", from),
        BulkAction::ReplaceTag { from, to: Some(to) } => locale.with(
            "job-rename-tag",
            &[("from", from.clone()), ("to", to.clone())],
        ),
    };
    let done = edit.counts.sum();
    let numbers = [
        ("done", locale.number(done)),
        ("total", locale.number(edit.total)),
    ];
    let is_running = edit.ended_at.is_none();
    let mut sentences = Vec::new();
    if is_running {
        sentences.push(locale.with("job-running", &numbers));
    } else {
        sentences.extend((done < edit.total).then(|| locale.with("job-stopped", &numbers)));
        sentences.push(describe_counts(cx, &edit.action, edit.counts));
        sentences.extend(
            edit.first_failure
                .as_deref()
                .map(|url| locale.about("job-first-failure", readable_url(url))),
        );
    }
    Progress {
        id: edit.id,
        title,
        done,
        total: edit.total,
        is_running,
        text: sentences.join(" "),
    }
}

fn describe_counts(cx: &Context, action: &BulkAction, counts: BulkCounts) -> String {
    let changed = match action {
        BulkAction::Delete => "links-deleted",
        BulkAction::Restore => "links-restored",
        _ => "links-changed",
    };
    let mut sentences = vec![cx.locale.count(changed, counts.changed)];
    for (message, count) in [
        ("links-unchanged", counts.unchanged),
        ("links-failed", counts.failed),
    ] {
        if count > 0 {
            sentences.push(cx.locale.count(message, count));
        }
    }
    sentences.join(" ")
}
