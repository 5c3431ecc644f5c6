//! Visitors' reports of abuse, and the administrators' queue of them.

use hoplet_domain::{Email, Invalid, Link, Refusal, ReportId, Requester, limits};
use hoplet_store::{
    AbuseReport, Lock, MailKind, NameRow, NamedDestination, ReportReason, ReportStatus,
};
use serde_json::json;

use super::blocks::parse_remark;
use super::room::Abuse;
use crate::kernel::{Actor, Error, Notice, PageRequest, Paged, Permission, Result, new_id};

/// A report as it was typed.
#[derive(Clone, Debug, Default)]
pub struct ReportDraft {
    /// A short URL or a code.
    pub link: String,
    pub reason: String,
    pub details: Option<String>,
    pub contact: Option<String>,
    /// The id of the form's page. The same form from the same client is filed once.
    pub form_id: Option<String>,
}

pub struct QueuedReport {
    pub report: AbuseReport,
    /// `None` once it has been swept.
    pub link: Option<Link>,
    pub author: Option<Email>,
}

impl QueuedReport {
    pub fn destinations_then(&self) -> Vec<NamedDestination> {
        let main = NamedDestination {
            target: None,
            field: "url".into(),
            url: self.report.url.clone(),
        };
        // A page has no destination of its own.
        let main = Some(main).filter(|main| !main.url.is_empty());
        main.into_iter()
            .chain(self.report.other_destinations.clone())
            .collect()
    }

    pub fn destinations_now(&self) -> Vec<NamedDestination> {
        self.link.iter().flat_map(destinations_of).collect()
    }

    /// Returns the destinations that the link has now, and did not have when it was reported.
    pub fn new_destinations(&self) -> Vec<NamedDestination> {
        let then = self.destinations_then();
        self.destinations_now()
            .into_iter()
            .filter(|destination| !then.contains(destination))
            .collect()
    }
}

/// The main one is the first.
fn destinations_of(link: &Link) -> Vec<NamedDestination> {
    let destinations = link.options.destinations();
    destinations
        .map(|(field, url)| NamedDestination {
            target: None,
            field: field.into(),
            url: url.to_string(),
        })
        .collect()
}

impl Abuse {
    pub async fn report_link(&self, draft: ReportDraft, requester: Requester) -> Result<()> {
        let reason = ReportReason::parse("reason", &draft.reason)?;
        let details = parse_remark("details", draft.details.as_deref())?;
        let contact = draft.contact.filter(|contact| !contact.trim().is_empty());
        let contact = contact
            .map(|contact| Email::parse("contact", &contact))
            .transpose()?;
        let id = match &draft.form_id {
            Some(form_id) => {
                let form = format!(
                    "{:?}",
                    (requester, form_id, &draft.link, reason, &details, &contact)
                );
                let hash = self
                    .kernel
                    .secrets
                    .keyed_hash("hoplet report forms", form.as_bytes());
                ReportId(i64::from_le_bytes(std::array::from_fn(|index| hash[index])) & i64::MAX)
            }
            None => ReportId(new_id()),
        };
        Invalid::check_text("link", draft.link.trim(), limits::DESTINATION_BYTES, &[])?;
        self.kernel
            .limiters
            .reports
            .take_own(requester, self.kernel.now())?;
        // The look-up counts like a visit's, or this would be a way to scan codes.
        let misses = &self.kernel.limiters.misses;
        let turn = misses
            .wait_for_turn(requester, false, self.kernel.now())
            .await?;
        let found = self.find_link_by_url(&draft.link).await;
        if found.is_err() {
            misses.count_miss(requester, &draft.link, turn, self.kernel.now())?;
        } else {
            misses.count_hit(requester, turn, self.kernel.now());
        }
        let (link, rest) = found?;
        let mut other_destinations = destinations_of(&link);
        other_destinations.retain(|destination| destination.field != "url");
        other_destinations.extend(self.destinations_of_buttons(&link).await?);
        if let Some(url) = link
            .options
            .destination_for(&rest)
            .filter(|_| !rest.is_empty())
        {
            other_destinations.push(NamedDestination {
                target: None,
                field: "forwardPath".into(),
                url,
            });
        }

        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        if self.kernel.store.report(id).await?.is_some() {
            return Ok(());
        }
        let open_on_link = self.kernel.store.count_open_reports(Some(link.id)).await?;
        // With so many, one more tells the administrators nothing.
        if open_on_link >= limits::OPEN_REPORTS_PER_LINK {
            return Ok(());
        }
        let open = self.kernel.store.count_open_reports(None).await?;
        // A link's first report is heard whatever others at the address have sent, unless the queue
        // is filling up.
        if open_on_link > 0 || open >= limits::OPEN_REPORTS / 2 {
            self.kernel
                .limiters
                .reports
                .take_shared(requester, self.kernel.now())?;
        }
        if open >= limits::OPEN_REPORTS {
            return Err(Error::Unavailable(Refusal::ReportQueueFull));
        }
        let report = AbuseReport {
            id,
            link: link.id,
            url: link.options.url.to_string(),
            other_destinations,
            reason,
            details,
            contact: contact.map(|email| email.to_string()),
            status: ReportStatus::Open,
            created_at: self.kernel.now(),
        };
        transaction.insert_report(report).await?;
        // The mail has none of the visitor's text, and no link that a spam filter would hold against it.
        let notice = Notice {
            kind: MailKind::AbuseReport,
            topic: link.id.0.to_string(),
            values: vec![("code", link.name.code.to_string())],
        };
        transaction.notify_administrators(&notice).await?;
        metrics::counter!("hoplet_reports_total").increment(1);
        transaction.commit().await
    }

    /// The page can be edited after the report, which then still shows where its buttons led.
    async fn destinations_of_buttons(&self, link: &Link) -> Result<Vec<NamedDestination>> {
        let Some(page) = &link.options.presentation.page else {
            return Ok(Vec::new());
        };
        let mut destinations = Vec::new();
        for (index, button) in page.buttons.iter().enumerate() {
            let target = self
                .kernel
                .store
                .name_row(button.domain, &button.code)
                .await?
                .and_then(|name_row| name_row.link);
            if let Some(target) = target.filter(|target| {
                target.workspace == link.workspace && !target.options.url.is_none()
            }) {
                destinations.push(NamedDestination {
                    field: format!("page.buttons[{index}].link"),
                    url: target.options.url.to_string(),
                    target: Some(target.id),
                });
            }
        }
        Ok(destinations)
    }

    /// Without a status, it lists the open reports.
    pub async fn reports(
        &self,
        actor: &Actor,
        status: Option<&str>,
        page: &PageRequest,
    ) -> Result<Paged<QueuedReport>> {
        actor.may(Permission::Administer)?;
        let status = status.map_or(Ok(ReportStatus::Open), |status| {
            ReportStatus::parse("status", status)
        })?;
        let page = page
            .read(
                |window| self.kernel.store.reports(status, window),
                |report| (report.created_at, report.id.0),
            )
            .await?;
        Ok(Paged {
            entries: self.with_links(page.entries).await?,
            next_cursor: page.next_cursor,
        })
    }

    pub async fn set_report_status(
        &self,
        actor: &Actor,
        id: ReportId,
        status: &str,
    ) -> Result<QueuedReport> {
        actor.may(Permission::Administer)?;
        let status = ReportStatus::parse("status", status)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let report = self
            .kernel
            .store
            .report(id)
            .await?
            .ok_or(Error::NotFound(Refusal::ReportNotFound))?;
        transaction.set_report_status(id, status).await?;
        let name_row = self
            .kernel
            .store
            .name_rows_by_id([report.link].into_iter())
            .await?
            .remove(&report.link);
        let link = name_row.map(|name_row| self.kernel.policy().domains.short_url(&name_row.name));
        transaction.audit_globally(
            actor,
            "report.edit",
            id.0,
            json!({"status": status.as_str(), "link": link}),
        );
        transaction.commit().await?;
        self.with_links(vec![AbuseReport { status, ..report }])
            .await?
            .pop()
            .ok_or(Error::NotFound(Refusal::ReportNotFound))
    }

    async fn with_links(&self, reports: Vec<AbuseReport>) -> Result<Vec<QueuedReport>> {
        let mut name_rows = self
            .kernel
            .store
            .name_rows_by_id(reports.iter().map(|report| report.link))
            .await?;
        let links = Vec::from_iter(
            name_rows
                .values_mut()
                .filter_map(|name_row| name_row.link.as_deref_mut()),
        );
        self.kernel.store.add_copied_totals(links).await?;
        let link = |report: &AbuseReport| {
            name_rows
                .get(&report.link)
                .cloned()
                .and_then(NameRow::into_link)
        };
        let authors: Vec<_> = reports
            .iter()
            .filter_map(link)
            .map(|link| link.author)
            .collect();
        let authors = self.kernel.store.users_by_id(authors.into_iter()).await?;
        let queued = |report| {
            let link = link(&report);
            let author = authors
                .iter()
                .find(|user| link.as_ref().is_some_and(|link| link.author == user.id));
            QueuedReport {
                report,
                author: author.and_then(|user| user.email.clone()),
                link,
            }
        };
        Ok(reports.into_iter().map(queued).collect())
    }
}
