//! The one task that writes new links. Requests that arrive while it waits for the disk share the
//! next commit, so the cost of a sync is spread over all of them.

use std::sync::Arc;

use hoplet_domain::{Link, Name, NewLink, limits};
use hoplet_store::{AuditEntry, Event, Writer};
use jiff::Timestamp;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use super::Supply;
use super::naming::{Claims, Namer, Proposal};
use super::quota::Quotas;
use super::retry::{Recording, Records};
use crate::memory::Memory;
use crate::webhooks::Outbox;
use crate::{Actor, Answer, Clock, Created, Error, InspectionConfig, Result};

pub(crate) struct Committer {
    jobs: mpsc::Sender<Job>,
    /// One permit for each byte of the links that are waiting.
    memory: Arc<Semaphore>,
}

struct Job {
    actor: Actor,
    links: Vec<Result<NewLink>>,
    reply: Reply,
    _memory: OwnedSemaphorePermit,
}

pub(super) enum Reply {
    Outcomes(oneshot::Sender<Result<Vec<Result<Created>>>>),
    Recorded(Recording, oneshot::Sender<Result<Answer>>),
}

/// What a job is told once its commit has succeeded.
enum Finished {
    Outcomes(Vec<Result<Created>>),
    Answer(Result<Answer>),
    Refused(Error),
}

struct Worker {
    jobs: mpsc::Receiver<Job>,
    memory: Arc<Memory>,
    namer: Namer,
    clock: Clock,
    inspection: InspectionConfig,
}

impl Committer {
    /// The task ends when the committer is dropped.
    pub(crate) fn start(
        memory: Arc<Memory>,
        supply: Supply,
        clock: Clock,
        inspection: InspectionConfig,
    ) -> Self {
        let (sender, jobs) = mpsc::channel(limits::WAITING_CREATES);
        tokio::spawn(
            Worker {
                jobs,
                namer: Namer::new(supply, memory.clone()),
                memory,
                clock,
                inspection,
            }
            .run(),
        );
        Self {
            jobs: sender,
            memory: Arc::new(Semaphore::new(limits::WAITING_CREATE_BYTES)),
        }
    }

    pub(super) fn submit(
        &self,
        actor: Actor,
        links: Vec<Result<NewLink>>,
        reply: Reply,
    ) -> Result<()> {
        let bytes = links.iter().map(|link| {
            link.as_ref().map_or_else(
                |refusal| refusal.to_string().len(),
                |link| link.options.bytes(),
            )
        });
        let _memory = self
            .memory
            .clone()
            .try_acquire_many_owned(bytes.sum::<usize>() as u32)
            .map_err(|_| Error::Overloaded)?;
        self.jobs
            .try_send(Job {
                actor,
                links,
                reply,
                _memory,
            })
            .map_err(|_| Error::Overloaded)
    }
}

impl Worker {
    async fn run(mut self) {
        while let Some(first) = self.jobs.recv().await {
            let mut group = vec![first];
            match self.write(&mut group).await {
                Ok(finished) => group
                    .into_iter()
                    .zip(finished)
                    .for_each(|(job, done)| job.reply.send(done)),
                Err(error) => {
                    self.namer.supply.forget_lease();
                    // Those in the queue have waited just as long, and a second attempt would
                    // take them past their deadline.
                    group.extend(std::iter::from_fn(|| self.jobs.try_recv().ok()));
                    group
                        .into_iter()
                        .for_each(|job| job.reply.fail(error.clone()));
                }
            }
        }
    }

    async fn write(&mut self, group: &mut Vec<Job>) -> Result<Vec<Finished>> {
        let mut writer = self.memory.store.write().await?;
        let mut size = group[0].links.len();
        while size < limits::LINKS_PER_COMMIT
            && let Ok(job) = self.jobs.try_recv()
        {
            size += job.links.len();
            group.push(job);
        }
        // A client that has timed out will send its request again.
        group.retain(|job| !job.reply.is_abandoned());
        let now = self.clock.now();
        let ids: Vec<_> = group
            .iter()
            .filter_map(|job| job.reply.recording())
            .map(|recording| recording.id)
            .collect();
        let mut records = Records::load(&mut writer, &ids, now).await?;
        self.namer.reserve_ids(&mut writer, size).await?;
        let (proposals, mut claims) = self.propose(&mut writer, group).await?;
        let keys: Vec<_> = group
            .iter()
            .filter_map(|job| job.actor.key())
            .map(|key| key.id)
            .collect();
        claims.quotas = Quotas::load(&mut writer, &keys).await?;

        let mut finished = Vec::with_capacity(group.len());
        for (job, proposals) in group.iter().zip(proposals) {
            // Before any refusal: what was valid at first, such as an expiry, may not be now.
            if let Some(answer) = job
                .reply
                .recording()
                .and_then(|recording| records.replay(recording))
            {
                finished.push(Finished::Answer(answer));
                continue;
            }
            let (mut outcomes, made_before) =
                (Vec::with_capacity(proposals.len()), claims.links.len());
            for proposal in proposals {
                outcomes.push(
                    self.namer
                        .place(&mut writer, &mut claims, &job.actor, proposal, now)
                        .await?,
                );
            }
            self.audit_entry(&job.actor, &claims.links[made_before..], now)
                .into_iter()
                .for_each(|entry| writer.audit(entry));
            // With nothing made, the whole request is refused, and its retry next month can succeed.
            let mut refusals = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
            let over_quota = refusals.find(|error| matches!(error, Error::QuotaUsedUp(_)));
            finished.push(
                match (
                    over_quota.filter(|_| claims.links.len() == made_before),
                    job.reply.recording(),
                ) {
                    (Some(refusal), _) => Finished::Refused(refusal.clone()),
                    (None, Some(recording)) => {
                        Finished::Answer(Ok(records.add(recording, &outcomes)))
                    }
                    (None, None) => Finished::Outcomes(outcomes),
                },
            );
        }

        writer.insert_links(&claims.links).await?;
        self.follow_up(&mut writer, &claims.links, now).await?;
        claims.quotas.store(&mut writer).await?;
        records.store(&mut writer, now).await?;
        self.memory.commit(writer).await?;
        metrics::counter!("hoplet_links_created_total").increment(claims.links.len() as u64);
        Ok(finished)
    }

    async fn follow_up(&self, writer: &mut Writer, links: &[Link], now: Timestamp) -> Result<()> {
        if self.inspection.fetch_titles {
            let untitled = links.iter().filter(|link| link.options.title.is_none());
            writer
                .schedule_inspections(&Vec::from_iter(untitled.map(|link| link.id)), now)
                .await?;
        }
        let mut outbox = Outbox::open(writer, links.iter().map(|link| link.workspace), now).await?;
        links
            .iter()
            .for_each(|link| outbox.add_link(Event::LinkCreated, link, &self.memory.policy.get()));
        outbox.store(writer).await
    }

    /// One for a whole batch.
    fn audit_entry(&self, actor: &Actor, links: &[Link], now: Timestamp) -> Option<AuditEntry> {
        let policy = self.memory.policy.get();
        let urls: Vec<_> = links
            .iter()
            .map(|link| policy.domains.short_url(&link.name))
            .collect();
        match &urls[..] {
            [] => None,
            [url] => Some(actor.did("link.create", url, json!({}), now)),
            _ => Some(actor.did(
                "link.create",
                format!("{} links", urls.len()),
                json!({"links": urls}),
                now,
            )),
        }
    }

    /// Picks a first name for every link, and asks about them all in one query.
    async fn propose(
        &mut self,
        writer: &mut Writer,
        group: &mut [Job],
    ) -> Result<(Vec<Vec<Proposal>>, Claims)> {
        let mut by_job = Vec::with_capacity(group.len());
        for job in group {
            let mut proposals = Vec::with_capacity(job.links.len());
            for link in job.links.drain(..) {
                proposals.push(match link {
                    Ok(link) => Ok(self
                        .namer
                        .propose(writer, &link, self.clock.now())
                        .await
                        .map(|name| (link, name))?),
                    Err(refusal) => Err(refusal),
                });
            }
            by_job.push(proposals);
        }
        let names = by_job
            .iter()
            .flatten()
            .flatten()
            .flat_map(|(link, name)| [name].into_iter().chain(&link.options.aliases));
        let keys: Vec<_> = names.map(Name::key).collect();
        let mut claims = Claims::default();
        claims.look_up(writer, &keys).await?;
        Ok((by_job, claims))
    }
}

/// A caller that has gone away is not told. Its retry finds the record.
impl Reply {
    fn recording(&self) -> Option<&Recording> {
        match self {
            Self::Outcomes(_) => None,
            Self::Recorded(recording, _) => Some(recording),
        }
    }

    fn is_abandoned(&self) -> bool {
        match self {
            Self::Outcomes(caller) => caller.is_closed(),
            Self::Recorded(_, caller) => caller.is_closed(),
        }
    }

    fn send(self, finished: Finished) {
        match (self, finished) {
            (Self::Outcomes(caller), Finished::Outcomes(outcomes)) => {
                drop(caller.send(Ok(outcomes)))
            }
            (Self::Recorded(_, caller), Finished::Answer(answer)) => drop(caller.send(answer)),
            (reply, Finished::Refused(error)) => reply.fail(error),
            _ => debug_assert!(false, "only a job with a recording gets an answer"),
        }
    }

    fn fail(self, error: Error) {
        match self {
            Self::Outcomes(caller) => drop(caller.send(Err(error))),
            Self::Recorded(_, caller) => drop(caller.send(Err(error))),
        }
    }
}
