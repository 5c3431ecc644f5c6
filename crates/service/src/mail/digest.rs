//! The weekly digest: each workspace's clicks, conversions and top links, against the week before.

use hoplet_analytics::RangeRequest;
use hoplet_domain::{User, Workspace, limits};
use hoplet_locale::{DateStyle, Locale};
use hoplet_store::{Lock, MailKind};
use jiff::ToSpan;
use jiff::civil::Date;

use super::room::Mail;
use crate::accounts::next_digest_time;
use crate::kernel::{Actor, Credential, Error, Lease, Letter, Result, locale_of};
use crate::statistics::{Selection, StatsReport, TopTagsEffort};

impl Mail {
    pub(super) async fn write_digests(&self, lease: &Lease<'_>) -> Result<()> {
        let due = self
            .kernel
            .store
            .users_with_due_digests(self.kernel.now())
            .await?;
        // One user's failure holds up no other.
        let mut outcome = Ok(());
        for user in due.iter().take_while(|_| !lease.is_lost()) {
            outcome = outcome.and(self.write_digest(user).await);
        }
        outcome
    }

    async fn write_digest(&self, seen: &User) -> Result<()> {
        let locale = locale_of(&seen.mail_preferences);
        let now = self.kernel.now();
        let today = locale.zone.to_datetime(now).date();
        let monday = today - (7 + today.weekday().to_monday_zero_offset()).days();
        let mut sections = Vec::new();
        if self.accounts.is_in_good_standing(seen).await? {
            for (workspace, role) in self.kernel.store.workspaces_of(seen.id).await? {
                let actor = Actor::new(seen, workspace.id, role, Credential::Job);
                sections.extend(self.section(&actor, &workspace, monday, &locale).await?);
            }
        }
        if sections.is_empty() {
            sections.push(locale.t("digest-no-clicks"));
        }

        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let mut user = self.accounts.user(seen.id).await?;
        if user.digest_due_at != seen.digest_due_at {
            return Ok(());
        }
        user.digest_due_at = Some(next_digest_time(&user.mail_preferences, now));
        transaction.set_mail_choices(&user).await?;
        if let Some(recipient) = transaction.mailbox_of(&user) {
            let date = |day: Date| locale.civil(day.into(), DateStyle::Date);
            let letter = Letter {
                kind: MailKind::Digest,
                recipient,
                preferences: &user.mail_preferences,
                asked_by: None,
                values: vec![
                    ("from", date(monday)),
                    ("to", date(monday + 6.days())),
                    ("sections", sections.join("\n\n")),
                ],
            };
            transaction.send_mail(letter).await?;
        }
        transaction.commit().await
    }

    /// A workspace without a click in either week has none.
    async fn section(
        &self,
        actor: &Actor,
        workspace: &Workspace,
        monday: Date,
        locale: &Locale,
    ) -> Result<Option<String>> {
        let whole = Selection::default();
        let week = self.week(actor, &whole, monday, locale).await?;
        let earlier = self.week(actor, &whole, monday - 7.days(), locale).await?;
        if week.stats.clicks == 0 && earlier.stats.clicks == 0 {
            return Ok(None);
        }
        let compare = |name: String, now: String, before: String| {
            locale.with(
                "digest-line",
                &[("name", name), ("now", now), ("before", before)],
            )
        };
        let counts = |name, now, before| compare(name, locale.number(now), locale.number(before));
        let mut lines = vec![
            locale.workspace_name(&workspace.name),
            counts(
                locale.t("digest-clicks"),
                week.stats.clicks,
                earlier.stats.clicks,
            ),
        ];
        if week.conversions.is_in_use {
            let [now, before] = [&week, &earlier].map(|report| &report.conversions.stats.total);
            lines.push(counts(
                locale.t("digest-conversions"),
                now.conversions,
                before.conversions,
            ));
            let revenue = [now, before].map(|figures| locale.revenue(&figures.revenue));
            if revenue.iter().any(|text| !text.is_empty()) {
                let [now, before] = revenue.map(|text| {
                    if text.is_empty() {
                        locale.number(0)
                    } else {
                        text
                    }
                });
                lines.push(compare(locale.t("digest-revenue"), now, before));
            }
        }
        let top_links = week.top_links.unwrap_or_default();
        if !top_links.is_empty() {
            lines.push(locale.t("digest-top-links"));
        }
        for top in top_links {
            let url = self.kernel.policy().domains.short_url(&top.name);
            let link = Selection {
                code: Some(url.clone()),
                ..Selection::default()
            };
            let before = match self.week(actor, &link, monday - 7.days(), locale).await {
                Ok(report) => report.stats.clicks,
                Err(Error::LinkNotFound(_) | Error::LinkDeleted(_) | Error::Invalid(_)) => continue,
                Err(error) => return Err(error),
            };
            // The space keeps the colon out of the link.
            lines.push(counts(format!("  {url} "), top.clicks, before));
        }
        Ok(Some(lines.join("\n")))
    }

    async fn week(
        &self,
        actor: &Actor,
        selection: &Selection,
        monday: Date,
        locale: &Locale,
    ) -> Result<StatsReport> {
        let range = RangeRequest {
            from: Some(monday.to_string()),
            to: Some((monday + 6.days()).to_string()),
            tz: Some(locale.zone_name().into()),
            interval: None,
        };
        let limit = Some(limits::DIGEST_TOP_LINKS as i64);
        self.statistics
            .stats(actor, selection, &range, limit, TopTagsEffort::Skip)
            .await
    }
}
