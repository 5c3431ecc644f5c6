//! Single clicks: reading them in order, following them live, and erasing them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hoplet_analytics::{
    ClickKey, Dimension, MissingCode, Pipeline, Question, Range, RangeRequest, RawClick,
};
use hoplet_api_types::ClickResponse;
use hoplet_domain::{Code, Invalid, LinkId, Refusal, limits};
use jiff::Timestamp;
use serde_json::json;

use super::room::Statistics;
use super::selection::Selection;
use crate::kernel::{Actor, Permission, Result, parse_limit, read_cursor, write_cursor};
use crate::links::LinkAddress;

pub struct NamedClick {
    /// `None` if the database does not know the link, as after a restore.
    pub code: Option<Code>,
    pub click: RawClick,
}

impl NamedClick {
    /// Names the click, and serves as the cursor for those after it.
    pub fn id(&self) -> String {
        write_key(self.click.key)
    }
}

/// A place in some clicks, oldest first.
pub struct ClickReader {
    question: Question,
    after: Option<ClickKey>,
}

impl ClickReader {
    pub fn cursor(&self) -> Option<String> {
        self.after.map(write_key)
    }
}

impl Statistics {
    pub async fn read_clicks(
        &self,
        actor: &Actor,
        selection: &Selection,
        range: &RangeRequest,
        cursor: Option<&str>,
    ) -> Result<ClickReader> {
        let subject = self.subject(actor, selection).await?;
        let range = range.check_days(subject.born, self.kernel.now())?;
        Ok(ClickReader {
            question: subject.during(range),
            after: cursor.map(parse_cursor).transpose()?,
        })
    }

    /// Starts now, or after the click that `cursor` names.
    pub async fn follow_clicks(
        &self,
        actor: &Actor,
        selection: &Selection,
        cursor: Option<&str>,
    ) -> Result<ClickReader> {
        let after = cursor.map_or_else(
            || Ok(end_of(self.kernel.now().as_millisecond() - 1)),
            parse_cursor,
        )?;
        let range = Range::since(Timestamp::from_millisecond(after.at).unwrap_or_default());
        Ok(ClickReader {
            question: self.subject(actor, selection).await?.during(range),
            after: Some(after),
        })
    }

    /// The latest clicks after `cursor`, or else of the last half hour, the newest first, and the cursor for
    /// the next call. Where there are more than a page, it skips ahead rather than falling behind.
    pub async fn latest_clicks(
        &self,
        actor: &Actor,
        selection: &Selection,
        cursor: Option<&str>,
    ) -> Result<(Vec<NamedClick>, String)> {
        let now = self.kernel.now() - limits::LIVE_DELAY;
        let ago = |time: Duration| end_of((now - time).as_millisecond());
        let mut start =
            ago(limits::LIVE_VIEW_HISTORY).max(cursor.map_or(Ok(end_of(0)), parse_cursor)?);
        let mut reader = self
            .follow_clicks(actor, selection, Some(&write_key(start)))
            .await?;
        let mut latest = Vec::new();
        // They are read oldest first, so after a full page it skips most of the way to now.
        loop {
            let page = self.next_live_clicks(&mut reader).await?;
            let is_last = page.len() < limits::PAGE_CLICKS;
            latest.extend(page);
            latest.drain(..latest.len().saturating_sub(limits::LIVE_VIEW_CLICKS));
            start = reader.after.unwrap_or(start);
            let left =
                Duration::from_millis((now.as_millisecond() - start.at).max(0).unsigned_abs());
            if is_last || left < Duration::from_millis(100) {
                return Ok((latest.into_iter().rev().collect(), write_key(start)));
            }
            reader.after = Some(start.max(ago(left / 8)));
        }
    }

    /// One page, and the cursor for the next if there is one.
    pub async fn click_page(
        &self,
        mut reader: ClickReader,
        limit: Option<i64>,
    ) -> Result<(Vec<NamedClick>, Option<String>)> {
        let limit = parse_limit(limit, limits::DEFAULT_PAGE_CLICKS, limits::PAGE_CLICKS)?;
        let mut clicks = self.next_clicks(&mut reader, limit + 1).await?;
        let next_cursor = (clicks.len() > limit).then(|| clicks[limit - 1].id());
        clicks.truncate(limit);
        Ok((clicks, next_cursor))
    }

    /// Fewer than `limit` means that the end has been reached.
    pub async fn next_clicks(
        &self,
        reader: &mut ClickReader,
        limit: usize,
    ) -> Result<Vec<NamedClick>> {
        let clicks = self
            .kernel
            .clicks
            .raw_clicks(reader.question.clone(), reader.after, limit)
            .await?;
        reader.after = clicks.last().map(|click| click.key).or(reader.after);
        self.name_clicks(clicks).await
    }

    /// The next clicks that are old enough for no earlier one to be still on its way.
    pub async fn next_live_clicks(&self, reader: &mut ClickReader) -> Result<Vec<NamedClick>> {
        let settled = end_of((self.kernel.now() - limits::LIVE_DELAY).as_millisecond());
        // While the store is held up, clicks that are older than the delay are still to come.
        let latest_stored = self.kernel.clicks.latest_click_time().await?;
        let complete = latest_stored.map_or(settled, |at| settled.min(end_of(at - 1)));
        let mut clicks = self
            .kernel
            .clicks
            .raw_clicks(reader.question.clone(), reader.after, limits::PAGE_CLICKS)
            .await?;
        clicks.retain(|click| click.key <= settled);
        reader.after = reader.after.max(clicks.last().map(|click| click.key));
        if clicks.len() < limits::PAGE_CLICKS {
            reader.after = reader.after.max(Some(complete));
        }
        self.name_clicks(clicks).await
    }

    /// The most-visited codes that still lead nowhere. They belong to no workspace.
    pub async fn missing_codes(
        &self,
        actor: &Actor,
        limit: Option<i64>,
    ) -> Result<Vec<MissingCode>> {
        actor.may(Permission::Administer)?;
        let limit = parse_limit(limit, limits::DEFAULT_PAGE_LINKS, limits::MISSING_CODES)?;
        let mut missing = Vec::new();
        for candidate in self
            .kernel
            .clicks
            .missing_codes(self.kernel.now().as_millisecond())
            .await?
        {
            let is_free = self
                .kernel
                .store
                .holder(candidate.domain, &candidate.code)
                .await?
                .is_none();
            missing.extend(is_free.then_some(candidate));
            if missing.len() == limit {
                break;
            }
        }
        Ok(missing)
    }

    pub(crate) async fn name_clicks(&self, clicks: Vec<RawClick>) -> Result<Vec<NamedClick>> {
        let holders = self
            .kernel
            .store
            .holders_by_id(clicks.iter().map(|click| click.key.link))
            .await?;
        let code = |link| holders.get(&link).map(|holder| holder.name().code.clone());
        Ok(clicks
            .into_iter()
            .map(|click| NamedClick {
                code: code(click.key.link),
                click,
            })
            .collect())
    }

    /// Also works on a deleted link, until it is swept.
    pub async fn erase_clicks(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        pipeline: &Arc<Pipeline>,
    ) -> Result<()> {
        let link = self
            .links
            .find_even_if_deleted(actor.may(Permission::EraseClicks)?, address)
            .await?;
        pipeline.flush().await?;
        let mut transaction = self.kernel.begin().await?;
        transaction.audit(
            actor,
            "link.erase_clicks",
            self.kernel.policy().domains.short_url(&link.name),
            json!({}),
        );
        transaction.commit().await?;
        self.kernel.clicks.erase(link.workspace, link.id).await?;
        // The upkeep finishes what a long history leaves over.
        let started = Instant::now();
        while started.elapsed() < limits::LOCK_TIMEOUT && self.kernel.clicks.repair_a_day().await? {
        }
        Ok(())
    }
}

pub(crate) fn end_of(millisecond: i64) -> ClickKey {
    ClickKey {
        at: millisecond,
        link: LinkId(i64::MAX),
        nonce: u32::MAX,
    }
}

pub(crate) fn write_key(ClickKey { at, link, nonce }: ClickKey) -> String {
    write_cursor(&[at, link.0, nonce.into()])
}

pub(crate) fn parse_cursor(cursor: &str) -> Result<ClickKey, Invalid> {
    match read_cursor(cursor).as_deref() {
        Some(&[at, link, nonce]) if at >= 0 && Timestamp::from_millisecond(at).is_ok() => {
            Ok(ClickKey {
                at,
                link: LinkId(link),
                nonce: nonce as u32,
            })
        }
        _ => Err(Invalid::new("cursor", Refusal::InvalidCursor)),
    }
}

impl From<NamedClick> for ClickResponse {
    fn from(named: NamedClick) -> Self {
        let (id, click) = (named.id(), named.click);
        let value = |dimension| click.value(dimension).map(String::from);
        ClickResponse {
            id,
            time: Timestamp::from_millisecond(click.key.at).unwrap_or_default(),
            code: named.code.map(|code| code.to_string()),
            alias: value(Dimension::Alias),
            bot: click.bot.map(|reason| reason.as_str()),
            visitor: click.visitor.map(|hash| format!("v{hash:016x}")),
            ip: click.address.map(|address| address.to_string()),
            country: value(Dimension::Country),
            region: value(Dimension::Region),
            city: value(Dimension::City),
            isp: value(Dimension::Isp),
            network: value(Dimension::Network),
            device: value(Dimension::Device),
            os: value(Dimension::Os),
            browser: value(Dimension::Browser),
            screen: value(Dimension::Screen),
            language: value(Dimension::Language),
            referrer: value(Dimension::Referrer),
            source: value(Dimension::Source),
            variant: value(Dimension::Variant),
            duration: click
                .milliseconds
                .map(|milliseconds| f64::from(milliseconds) / 1_000.0),
            bounced: click.bounced,
            referrer_url: click.referrer,
            user_agent: click.user_agent,
        }
    }
}
