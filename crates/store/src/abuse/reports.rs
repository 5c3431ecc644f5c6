//! Visitors' reports of abuse.

use hoplet_db::{Result, Row};
use hoplet_domain::{LinkId, ReportId, named_enum};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, SelectStatement};
use serde::{Deserialize, Serialize};

use crate::columns::{Columns, is, sparse_json, time};
use crate::statements::select;
use crate::{PageWindow, Store, Writer};

const TABLE: &str = "reports";

named_enum! {
    pub enum ReportReason {
        Phishing = "phishing",
        Malware = "malware",
        Spam = "spam",
        Other = "other",
    }
}

named_enum! {
    pub enum ReportStatus {
        Open = "open",
        Resolved = "resolved",
        Dismissed = "dismissed",
    }
}

#[derive(Clone, Debug)]
pub struct AbuseReport {
    pub id: ReportId,
    pub link: LinkId,
    /// Where the link led at the time, as its owner may have covered the tracks since.
    pub url: String,
    pub other_destinations: Vec<NamedDestination>,
    pub reason: ReportReason,
    pub details: Option<String>,
    pub contact: Option<String>,
    pub status: ReportStatus,
    pub created_at: Timestamp,
}

/// It is stored as JSON, so the fields' names are stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedDestination {
    /// The link's field, such as `rules[0].url`, or `forwardPath` for where the reported path led.
    pub field: String,
    pub url: String,
    /// For a page's button, this is the link that has the destination.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<LinkId>,
}

impl Store {
    pub async fn report(&self, id: ReportId) -> Result<Option<AbuseReport>> {
        self.one(select_reports().and_where(is("id", id.0)), read)
            .await
    }

    pub async fn reports(
        &self,
        status: ReportStatus,
        window: PageWindow,
    ) -> Result<Vec<AbuseReport>> {
        self.newest(
            select_reports().and_where(is("status", status.as_str())),
            window,
            read,
        )
        .await
    }

    /// About one link, or about all.
    pub async fn count_open_reports(&self, link: Option<LinkId>) -> Result<u64> {
        self.count(
            TABLE,
            link.into_iter()
                .fold(is_open(), |open, link| open.and(is("link_id", link.0))),
        )
        .await
    }
}

impl Writer {
    pub async fn insert_report(&mut self, report: AbuseReport) -> Result<()> {
        let row = [
            ("id", report.id.0.into()),
            ("link_id", report.link.0.into()),
            ("url", report.url.into()),
            (
                "other_destinations",
                sparse_json(&report.other_destinations),
            ),
            ("reason", report.reason.as_str().into()),
            ("details", report.details.into()),
            ("contact", report.contact.into()),
            ("status", report.status.as_str().into()),
            ("created_at", time(report.created_at)),
        ];
        self.connection.insert(TABLE, vec![row]).await
    }

    pub async fn set_report_status(&mut self, id: ReportId, status: ReportStatus) -> Result<()> {
        self.update(TABLE, [("status", status.as_str().into())], is("id", id.0))
            .await?;
        Ok(())
    }

    pub async fn resolve_reports(&mut self, link: LinkId) -> Result<()> {
        let resolved = [("status", ReportStatus::Resolved.as_str().into())];
        self.update(TABLE, resolved, is("link_id", link.0).and(is_open()))
            .await?;
        Ok(())
    }

    /// Open reports stay, however old.
    pub async fn sweep_reports(&mut self, cutoff: Timestamp) -> Result<()> {
        let closed = [ReportStatus::Resolved, ReportStatus::Dismissed].map(ReportStatus::as_str);
        let is_due = Expr::col("status")
            .is_in(closed)
            .and(Expr::col("created_at").lte(time(cutoff)));
        self.delete(TABLE, is_due).await?;
        Ok(())
    }
}

fn is_open() -> Expr {
    is("status", ReportStatus::Open.as_str())
}

fn select_reports() -> SelectStatement {
    select(
        TABLE,
        &[
            "id",
            "link_id",
            "url",
            "other_destinations",
            "reason",
            "details",
            "contact",
            "status",
            "created_at",
        ],
    )
}

fn read(row: &Row) -> Result<AbuseReport> {
    Ok(AbuseReport {
        id: ReportId(row.get("id")?),
        link: LinkId(row.get("link_id")?),
        url: row.get("url")?,
        other_destinations: row.json("other_destinations")?.unwrap_or_default(),
        reason: row.parsed("reason")?,
        details: row.get("details")?,
        contact: row.get("contact")?,
        status: row.parsed("status")?,
        created_at: row.time("created_at")?,
    })
}
