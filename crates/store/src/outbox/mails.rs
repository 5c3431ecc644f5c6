//! Mails. Each commits with what it tells of, and stays without its text to be counted.

use hoplet_db::{Result, Row, keep_existing};
use hoplet_domain::{Email, UserId, limits, named_enum};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, SelectStatement};

use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{Store, Writer};

pub(crate) const TABLE: &str = "mails";

named_enum! {
    pub enum MailKind {
        Invitation = "invitation",
        Reset = "reset",
        Confirmation = "confirmation",
        Digest = "digest",
        BrokenLink = "broken-link",
        FailingWebhook = "failing-webhook",
        AbuseReport = "abuse-report",
        FailedBackup = "failed-backup",
        FailedCertificate = "failed-certificate",
    }
}

#[derive(Clone)]
pub struct QueuedMail {
    pub id: i64,
    pub recipient: Email,
    pub kind: MailKind,
    /// The user who had it sent to somebody else.
    pub asked_by: Option<UserId>,
    pub subject: String,
    pub body: String,
    pub footer: String,
    pub due_at: Timestamp,
    pub failures: u64,
    pub created_at: Timestamp,
}

impl MailKind {
    /// Notices of one kind that wait for the same person go out as one mail.
    pub fn is_notice(self) -> bool {
        !matches!(
            self,
            Self::Invitation | Self::Reset | Self::Confirmation | Self::Digest
        )
    }
}

impl Store {
    pub async fn next_due_mail(&self, now: Timestamp) -> Result<Option<QueuedMail>> {
        self.one(select_due(now).limit(1), read).await
    }

    pub async fn due_mails_like(
        &self,
        mail: &QueuedMail,
        now: Timestamp,
    ) -> Result<Vec<QueuedMail>> {
        let mut query = select_due(now);
        query.and_where(is_for(&mail.recipient, mail.kind));
        self.all(query.limit(limits::NOTICES_PER_DAY), read).await
    }

    pub async fn count_mails_to(
        &self,
        recipient: &Email,
        kind: MailKind,
        since: Timestamp,
    ) -> Result<u64> {
        self.count(TABLE, is_for(recipient, kind).and(is_since(since)))
            .await
    }

    pub async fn count_mails_asked_by(&self, user: UserId, since: Timestamp) -> Result<u64> {
        self.count(TABLE, is("asked_by", user.0).and(is_since(since)))
            .await
    }

    /// Returns how many mails have failed and still wait, with the cause for one of them.
    pub async fn failing_mails(&self) -> Result<Option<(u64, String)>> {
        let is_failing = Expr::col("due_at")
            .is_not_null()
            .and(Expr::col("failures").gt(0i64));
        let mut query = select(TABLE, &["last_error"]);
        query.and_where(is_failing.clone()).limit(1);
        let Some(cause) = self.one(&query, |row| row.get("last_error")).await? else {
            return Ok(None);
        };
        Ok(Some((self.count(TABLE, is_failing).await?, cause)))
    }
}

impl Writer {
    /// One whose id is there already is left out.
    pub async fn insert_mail(&mut self, mail: QueuedMail) -> Result<()> {
        let row = [
            ("id", mail.id.into()),
            ("recipient", mail.recipient.as_str().into()),
            ("kind", mail.kind.as_str().into()),
            ("asked_by", mail.asked_by.map(|user| user.0).into()),
            ("subject", mail.subject.into()),
            ("body", mail.body.into()),
            ("footer", mail.footer.into()),
            ("due_at", time(mail.due_at)),
            ("failures", 0i64.into()),
            ("created_at", time(mail.created_at)),
        ];
        self.connection
            .upsert(TABLE, vec![row], Some(keep_existing("id")))
            .await
    }

    /// The text goes, as it may hold a token.
    pub async fn finish_mails(&mut self, mails: &[QueuedMail]) -> Result<()> {
        let values = [
            ("subject", "".into()),
            ("body", "".into()),
            ("footer", "".into()),
            ("due_at", time(None)),
        ];
        self.update(TABLE, values, is_among(mails)).await?;
        Ok(())
    }

    pub async fn postpone_mails(
        &mut self,
        mails: &[QueuedMail],
        failures: u64,
        cause: &str,
        until: Timestamp,
    ) -> Result<()> {
        let values = [
            ("failures", (failures as i64).into()),
            ("last_error", cause.into()),
            ("due_at", time(until)),
        ];
        self.update(TABLE, values, is_among(mails)).await?;
        Ok(())
    }

    /// Removes one batch of those up to `cutoff`, and says whether there may be more.
    pub async fn sweep_mails(&mut self, cutoff: Timestamp) -> Result<bool> {
        self.sweep_oldest(TABLE, cutoff).await
    }
}

fn is_among(mails: &[QueuedMail]) -> Expr {
    Expr::col("id").is_in(mails.iter().map(|mail| mail.id))
}

fn is_for(recipient: &Email, kind: MailKind) -> Expr {
    is("recipient", recipient.as_str()).and(is("kind", kind.as_str()))
}

fn is_since(since: Timestamp) -> Expr {
    Expr::col("created_at").gt(time(since))
}

fn select_due(now: Timestamp) -> SelectStatement {
    select(
        TABLE,
        &[
            "id",
            "recipient",
            "kind",
            "asked_by",
            "subject",
            "body",
            "footer",
        ],
    )
    .columns(["due_at", "failures", "created_at"])
    .and_where(Expr::col("due_at").lte(time(now)))
    .order_by("due_at", Order::Asc)
    .take()
}

fn read(row: &Row) -> Result<QueuedMail> {
    Ok(QueuedMail {
        id: row.get("id")?,
        recipient: Email::trusted(row.get("recipient")?),
        kind: row.parsed("kind")?,
        asked_by: row.get::<Option<i64>>("asked_by")?.map(UserId),
        subject: row.get("subject")?,
        body: row.get("body")?,
        footer: row.get("footer")?,
        due_at: row.time("due_at")?,
        failures: row.count("failures")?,
        created_at: row.time("created_at")?,
    })
}
