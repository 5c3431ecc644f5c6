//! Clicks that are stored after webhooks have read past their time.
//!
//! A webhook reads the raw clicks in order of time, so it would miss a click that an outage held
//! up. Such clicks are therefore listed here as well, in the transaction that stores them. A worker
//! then assigns each to the webhooks that have passed it. The others will come to it in the raw
//! clicks.

use std::collections::BTreeMap;

use foldhash::HashSet;
use hoplet_db::{Connection, NewRow, Result, Row};
use hoplet_domain::{LinkId, WebhookId, WorkspaceId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};

use crate::encoding::codec;
use crate::encoding::columns::Columns;
use crate::event::batch::{Batch, BatchId};
use crate::event::column::RowIndex;
use crate::store::click_store::ClickStore;
use crate::{ClickKey, RawClick};

const TABLE: &str = "click_delays";
/// This row of `click_sources` is no process. It holds the time up to which webhooks may have read.
/// It is kept there because every node that stores clicks has the right to lock that table.
pub(super) const WEBHOOKS_SOURCE: i64 = 0;
const UNASSIGNED: WebhookId = WebhookId(0);

/// The part of a workspace's clicks that a webhook has read.
pub struct WebhookPosition {
    pub webhook: WebhookId,
    pub workspace: WorkspaceId,
    /// When the webhook was made, in milliseconds since 1970.
    pub created_at: i64,
    pub last_click: ClickKey,
}

/// The clicks for one delivery.
pub struct DelayedClicks {
    pub id: i64,
    pub clicks: Vec<RawClick>,
}

impl ClickStore {
    /// From now on, a click up to `at` counts as delayed. The call waits for batches that are being
    /// stored.
    pub async fn let_webhooks_read_until(&self, at: i64) -> Result<()> {
        let mut transaction = self.background.begin().await?;
        let latest = transaction
            .dialect()
            .greater_of_stored_and_inserted("click_sources", "last_batch");
        let advance = OnConflict::column("source")
            .value("last_batch", latest)
            .to_owned();
        let row = [
            ("source", WEBHOOKS_SOURCE.into()),
            ("last_batch", at.into()),
        ];
        transaction
            .upsert("click_sources", vec![row], Some(advance))
            .await?;
        transaction.commit().await
    }

    /// Takes out of a page of raw clicks those that are yet to be assigned, so that none is sent
    /// twice.
    pub async fn remove_delayed(
        &self,
        workspace: WorkspaceId,
        page: &mut Vec<RawClick>,
    ) -> Result<()> {
        let (Some(first), Some(last)) = (page.first(), page.last()) else {
            return Ok(());
        };
        let mut query = select("id", UNASSIGNED);
        query.and_where(Expr::col("workspace_id").eq(workspace.0));
        query.and_where(Expr::col("first_at").lte(last.key.at));
        query.and_where(Expr::col("last_at").gte(first.key.at));
        let mut snapshot = self.background.snapshot().await?;
        for row in snapshot.fetch_all(&query).await? {
            let batch = read(&mut snapshot, row.get("id")?).await?;
            let delayed: HashSet<_> = batch
                .clicks
                .rows()
                .map(|row| batch.clicks.key(row))
                .collect();
            page.retain(|click| !delayed.contains(&click.key));
        }
        Ok(())
    }

    /// `positions` must name every webhook that wants clicks, as the clicks of any other are
    /// forgotten.
    pub async fn assign_delayed(&self, positions: &[WebhookPosition]) -> Result<()> {
        self.forget_other_webhooks(positions).await?;
        let mut unassigned = select("id", UNASSIGNED);
        unassigned.and_where(Expr::col("is_stored").eq(1i64));
        unassigned
            .order_by("first_at", Order::Asc)
            .limit(limits::ROLL_UP_BATCHES as u64);
        let rows = self.background.fetch_all(&unassigned).await?;
        let mut rows = rows.iter().peekable();
        while rows.peek().is_some() {
            let mut transaction = self.background.begin().await?;
            let batch = take(&mut transaction, &mut rows).await?;
            for position in positions {
                assign(&mut transaction, &batch, position).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// The oldest that are assigned to the webhook. They stay until they are forgotten.
    pub async fn next_delayed(&self, webhook: WebhookId) -> Result<Option<DelayedClicks>> {
        let mut query = select("id", webhook);
        query
            .column("data")
            .order_by("first_at", Order::Asc)
            .limit(1);
        let Some(row) = self.background.fetch_optional(&query).await? else {
            return Ok(None);
        };
        let clicks = Batch::decode(row.get("data")?, Columns::All)?.raw_clicks();
        Ok(Some(DelayedClicks {
            id: row.get("id")?,
            clicks,
        }))
    }

    pub async fn forget_delayed(&self, id: i64) -> Result<()> {
        let mut transaction = self.background.begin().await?;
        delete(&mut transaction, Expr::col("id").eq(id)).await?;
        transaction.commit().await
    }

    async fn forget_other_webhooks(&self, positions: &[WebhookPosition]) -> Result<()> {
        let webhooks = Query::select()
            .distinct()
            .column("webhook_id")
            .from(TABLE)
            .take();
        for row in self.background.fetch_all(&webhooks).await? {
            let webhook = WebhookId(row.get("webhook_id")?);
            if webhook != UNASSIGNED && positions.iter().all(|position| position.webhook != webhook)
            {
                let mut transaction = self.background.begin().await?;
                delete(&mut transaction, Expr::col("webhook_id").eq(webhook.0)).await?;
                transaction.commit().await?;
            }
        }
        Ok(())
    }
}

/// Whether the clicks can be read among the raw clicks once the transaction is committed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    AboutToBeStored,
    Stored,
}

/// Lists the batch's delayed clicks. No webhook reads on until the transaction ends.
pub(crate) async fn list(
    transaction: &mut Connection,
    id: BatchId,
    batch: &Batch,
    stage: Stage,
) -> Result<()> {
    let mut query = Query::select();
    query.column("last_batch").from("click_sources");
    query
        .and_where(Expr::col("source").eq(WEBHOOKS_SOURCE))
        .lock_exclusive();
    let Some(row) = transaction.fetch_optional(&query).await? else {
        return Ok(());
    };
    let read_until: i64 = row.get("last_batch")?;

    let mut by_workspace: BTreeMap<WorkspaceId, Vec<RowIndex>> = BTreeMap::new();
    for row in batch
        .clicks
        .rows()
        .filter(|row| batch.clicks.at(*row) <= read_until)
    {
        by_workspace
            .entry(batch.clicks.owner(row).workspace)
            .or_default()
            .push(row);
    }
    let mut rows = Vec::new();
    for (workspace, clicks) in by_workspace {
        // The id is the same on each attempt, so that a repeat replaces the row.
        let hash = blake3::hash(&codec::encode(&(id.source, id.number, workspace)));
        let id = i64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]));
        rows.push(new_row(
            id,
            workspace,
            UNASSIGNED,
            stage,
            &batch.take(&clicks),
        ));
    }
    let columns = ["is_stored", "first_at", "last_at", "data"];
    let replace = OnConflict::column("id").update_columns(columns).to_owned();
    transaction.upsert(TABLE, rows, Some(replace)).await
}

pub(super) async fn erase(
    transaction: &mut Connection,
    workspace: WorkspaceId,
    link: LinkId,
) -> Result<()> {
    let mut query = Query::select();
    query
        .column("id")
        .from(TABLE)
        .and_where(Expr::col("workspace_id").eq(workspace.0));
    for row in transaction.fetch_all(&query).await? {
        let id: i64 = row.get("id")?;
        let mut batch = read(transaction, id).await?;
        if batch.retain(|owner| owner.link != link) {
            let mut update = Query::update();
            update
                .table(TABLE)
                .value("data", batch.encode())
                .and_where(Expr::col("id").eq(id));
            transaction.execute(&update).await?;
        }
    }
    Ok(())
}

/// Deletes the next rows, as many as fit in memory, and returns their clicks in order.
async fn take(transaction: &mut Connection, rows: impl Iterator<Item = &Row>) -> Result<Batch> {
    let mut taken = Batch::default();
    for row in rows {
        let id: i64 = row.get("id")?;
        let batch = read(transaction, id).await?;
        // Another worker may have taken the row in the meantime.
        if delete(transaction, Expr::col("id").eq(id)).await? > 0 {
            taken.append(batch);
        }
        if taken.clicks.len() >= limits::CLICK_BATCH_CLICKS {
            break;
        }
    }
    Ok(taken.take(&taken.rows_in_order()))
}

async fn assign(
    transaction: &mut Connection,
    batch: &Batch,
    position: &WebhookPosition,
) -> Result<()> {
    let is_passed = |row: &RowIndex| {
        let key = batch.clicks.key(*row);
        batch.clicks.owner(*row).workspace == position.workspace
            && key.at >= position.created_at
            && key <= position.last_click
    };
    let passed = Vec::from_iter(batch.clicks.rows().filter(is_passed));
    let mut rows = Vec::new();
    for clicks in passed.chunks(limits::CLICKS_PER_DELIVERY) {
        let id = rand::random_range(1..i64::MAX / 2);
        let part = batch.take(clicks);
        rows.push(new_row(
            id,
            position.workspace,
            position.webhook,
            Stage::Stored,
            &part,
        ));
    }
    transaction.insert(TABLE, rows).await
}

fn new_row(
    id: i64,
    workspace: WorkspaceId,
    webhook: WebhookId,
    stage: Stage,
    batch: &Batch,
) -> impl NewRow + use<> {
    let times = || batch.clicks.times.iter().copied();
    [
        ("id", id.into()),
        ("workspace_id", workspace.0.into()),
        ("webhook_id", webhook.0.into()),
        ("is_stored", i64::from(stage == Stage::Stored).into()),
        ("first_at", times().min().unwrap_or_default().into()),
        ("last_at", times().max().unwrap_or_default().into()),
        ("data", batch.encode().into()),
    ]
}

fn select(column: &'static str, webhook: WebhookId) -> SelectStatement {
    Query::select()
        .column(column)
        .from(TABLE)
        .and_where(Expr::col("webhook_id").eq(webhook.0))
        .take()
}

/// A row that has gone reads as empty.
async fn read(connection: &mut Connection, id: i64) -> Result<Batch> {
    let query = Query::select()
        .column("data")
        .from(TABLE)
        .and_where(Expr::col("id").eq(id))
        .take();
    match connection.fetch_optional(&query).await? {
        Some(row) => Batch::decode(row.get("data")?, Columns::All),
        None => Ok(Batch::default()),
    }
}

async fn delete(transaction: &mut Connection, condition: Expr) -> Result<u64> {
    transaction
        .execute(Query::delete().from_table(TABLE).and_where(condition))
        .await
}
