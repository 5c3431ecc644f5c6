//! The one task that writes new links. Requests that arrive while it waits for the disk share the
//! next commit, so the cost of a sync is spread over all of them.

use std::sync::Arc;

use hoplet_domain::{Link, Name, NewLink, limits};
use hoplet_store::{Lock, WebhookEvent};
use jiff::Timestamp;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use super::created::Created;
use super::naming::{CodeAssigner, Proposal, TakenNames};
use super::quota::Quotas;
use super::retry::{Recording, Records, StoredResponse};
use super::supply::CodeSupply;
use crate::kernel::{Actor, Error, Kernel, Result, Transaction};
use crate::links::inspection_config::InspectionConfig;

pub(crate) struct Committer {
    requests: mpsc::Sender<Request>,
    /// It has one permit for each byte of the links that are waiting.
    memory: Arc<Semaphore>,
}

struct Request {
    actor: Actor,
    links: Vec<Result<NewLink>>,
    reply: Reply,
    _memory: OwnedSemaphorePermit,
}

pub(super) enum Reply {
    Outcomes(oneshot::Sender<Result<Vec<Result<Created>>>>),
    Recorded(Recording, oneshot::Sender<Result<StoredResponse>>),
}

/// What a request is told once its commit has succeeded.
enum RequestOutcome {
    Outcomes(Vec<Result<Created>>),
    StoredResponse(Result<StoredResponse>),
    Refused(Error),
}

struct Worker {
    requests: mpsc::Receiver<Request>,
    kernel: Arc<Kernel>,
    assigner: CodeAssigner,
    inspection: InspectionConfig,
}

impl Committer {
    /// The task ends when the committer is dropped.
    pub(crate) fn start(
        kernel: Arc<Kernel>,
        supply: CodeSupply,
        inspection: InspectionConfig,
    ) -> Self {
        let (sender, requests) = mpsc::channel(limits::WAITING_CREATES);
        tokio::spawn(
            Worker {
                requests,
                assigner: CodeAssigner::new(supply, kernel.clone()),
                kernel,
                inspection,
            }
            .run(),
        );
        Self {
            requests: sender,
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
        self.requests
            .try_send(Request {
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
        while let Some(first) = self.requests.recv().await {
            let mut group = vec![first];
            match self.write(&mut group).await {
                Ok(finished) => {
                    for (request, done) in group.into_iter().zip(finished) {
                        request.reply.send(done);
                    }
                }
                Err(error) => {
                    self.assigner.supply.forget_lease();
                    // Those in the queue have waited just as long, and a second attempt would
                    // take them past their deadline.
                    group.extend(std::iter::from_fn(|| self.requests.try_recv().ok()));
                    for request in group {
                        request.reply.fail(error.clone());
                    }
                }
            }
        }
    }

    async fn write(&mut self, group: &mut Vec<Request>) -> Result<Vec<RequestOutcome>> {
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let mut size = group[0].links.len();
        while size < limits::LINKS_PER_COMMIT
            && let Ok(request) = self.requests.try_recv()
        {
            size += request.links.len();
            group.push(request);
        }
        // A client that has timed out will send its request again.
        group.retain(|request| !request.reply.is_abandoned());
        let now = self.kernel.now();
        let ids: Vec<_> = group
            .iter()
            .filter_map(|request| request.reply.recording())
            .map(|recording| recording.id)
            .collect();
        let mut records = Records::load(&mut transaction, &ids, now).await?;
        self.assigner.reserve_ids(&mut transaction, size).await?;
        let (proposals, mut claims) = self.propose(&mut transaction, group).await?;
        let actors = Vec::from_iter(group.iter().map(|request| request.actor));
        claims.quotas = Quotas::load(&mut transaction, &actors).await?;

        let mut finished = Vec::with_capacity(group.len());
        for (request, proposals) in group.iter().zip(proposals) {
            // A replay comes before any refusal, as what was valid at first, such as an expiry, may
            // not be now.
            if let Some(answer) = request
                .reply
                .recording()
                .and_then(|recording| records.replay(recording))
            {
                finished.push(RequestOutcome::StoredResponse(answer));
                continue;
            }
            let mut outcomes = Vec::with_capacity(proposals.len());
            let made_before = claims.links.len();
            for proposal in proposals {
                outcomes.push(
                    self.assigner
                        .place(&mut transaction, &mut claims, &request.actor, proposal, now)
                        .await?,
                );
            }
            let made = &claims.links[made_before..];
            self.audit(&mut transaction, &request.actor, made);
            transaction.note_for_undo(&request.actor, made, now);
            // With nothing made, the whole request is refused, and its retry next month can
            // succeed.
            let mut refusals = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
            let over_quota = refusals.find(|error| matches!(error, Error::QuotaUsedUp(..)));
            finished.push(
                match (
                    over_quota.filter(|_| claims.links.len() == made_before),
                    request.reply.recording(),
                ) {
                    (Some(refusal), _) => RequestOutcome::Refused(refusal.clone()),
                    (None, Some(recording)) => {
                        RequestOutcome::StoredResponse(Ok(records.add(recording, &outcomes)))
                    }
                    (None, None) => RequestOutcome::Outcomes(outcomes),
                },
            );
        }

        transaction.insert_links(&claims.links).await?;
        self.schedule_and_emit(&mut transaction, &claims.links, now)
            .await?;
        claims.quotas.store(&mut transaction).await?;
        records.store(&mut transaction, now).await?;
        transaction.commit().await?;
        metrics::counter!("hoplet_links_created_total").increment(claims.links.len() as u64);
        Ok(finished)
    }

    async fn schedule_and_emit(
        &self,
        transaction: &mut Transaction,
        links: &[Link],
        now: Timestamp,
    ) -> Result<()> {
        if self.inspection.fetch_titles {
            let untitled = links.iter().filter(|link| link.options.title.is_none());
            transaction
                .schedule_inspections(&Vec::from_iter(untitled.map(|link| link.id)), now)
                .await?;
        }
        transaction
            .emit_for_links(WebhookEvent::LinkCreated, links)
            .await
    }

    /// A whole batch gets one entry.
    fn audit(&self, transaction: &mut Transaction, actor: &Actor, links: &[Link]) {
        let policy = self.kernel.policy();
        let urls: Vec<_> = links
            .iter()
            .map(|link| policy.domains.short_url(&link.name))
            .collect();
        match &urls[..] {
            [] => {}
            [url] => transaction.audit(actor, "link.create", url, json!({})),
            _ => transaction.audit(
                actor,
                "link.create",
                format!("{} links", urls.len()),
                json!({"links": urls}),
            ),
        }
    }

    /// Picks a first name for every link, and asks about them all in one query.
    async fn propose(
        &mut self,
        transaction: &mut Transaction,
        group: &mut [Request],
    ) -> Result<(Vec<Vec<Proposal>>, TakenNames)> {
        let mut by_request = Vec::with_capacity(group.len());
        for request in group {
            let mut proposals = Vec::with_capacity(request.links.len());
            for link in request.links.drain(..) {
                proposals.push(match link {
                    Ok(link) => Ok(self
                        .assigner
                        .propose(transaction, &link, self.kernel.now())
                        .await
                        .map(|name| (link, name))?),
                    Err(refusal) => Err(refusal),
                });
            }
            by_request.push(proposals);
        }
        let names = by_request
            .iter()
            .flatten()
            .flatten()
            .flat_map(|(link, name)| [name].into_iter().chain(&link.options.aliases));
        let keys: Vec<_> = names.map(Name::key).collect();
        let mut claims = TakenNames::default();
        claims.look_up(transaction, &keys).await?;
        let links = by_request.iter().flatten().flatten().map(|(link, _)| link);
        claims
            .look_up_external_ids(transaction, links.collect())
            .await?;
        Ok((by_request, claims))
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

    fn send(self, finished: RequestOutcome) {
        match (self, finished) {
            (Self::Outcomes(caller), RequestOutcome::Outcomes(outcomes)) => {
                let _ = caller.send(Ok(outcomes));
            }
            (Self::Recorded(_, caller), RequestOutcome::StoredResponse(answer)) => {
                let _ = caller.send(answer);
            }
            (reply, RequestOutcome::Refused(error)) => reply.fail(error),
            _ => debug_assert!(false, "only a request with a recording gets an answer"),
        }
    }

    fn fail(self, error: Error) {
        match self {
            Self::Outcomes(caller) => {
                let _ = caller.send(Err(error));
            }
            Self::Recorded(_, caller) => {
                let _ = caller.send(Err(error));
            }
        }
    }
}
