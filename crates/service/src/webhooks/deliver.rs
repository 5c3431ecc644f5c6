//! Sending what is due.

use std::collections::HashSet;
use std::pin::pin;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hoplet_domain::{Refusal, WebhookId, limits};
use hoplet_store::{
    Delivery, DeliveryAttempt, DisabledBecause, Lock, MailKind, Webhook, WebhookFailure,
};
use jiff::Timestamp;
use reqwest::header::{HeaderMap, HeaderName};
use reqwest::{Response, StatusCode};
use tokio::time::sleep;

use super::room::Webhooks;
use super::signature::signatures;
use crate::kernel::{FetchError, Lease, Notice, Result, retry_after};

/// The longest that other deliveries wait after one has found the receiver unreachable or overloaded.
const LONGEST_POSTPONEMENT: Duration = Duration::from_mins(1);
const OVERLOADED: [StatusCode; 4] = [
    StatusCode::TOO_MANY_REQUESTS,
    StatusCode::BAD_GATEWAY,
    StatusCode::SERVICE_UNAVAILABLE,
    StatusCode::GATEWAY_TIMEOUT,
];

impl Webhooks {
    /// Returns when no turn is under way. Until then it keeps starting new ones, so a slow receiver
    /// holds up no other.
    pub(super) async fn deliver_webhooks(&self, lease: &Lease<'_>) -> Result<()> {
        let mut turns = FuturesUnordered::new();
        let mut busy = HashSet::new();
        let mut outcome = Ok(());
        let mut pause = Duration::ZERO;
        loop {
            let mut looking = pin!(async move {
                sleep(pause).await;
                self.kernel
                    .store
                    .webhooks_with_due_deliveries(self.kernel.now())
                    .await
            });
            let due = loop {
                tokio::select! {
                    due = &mut looking => break due?,
                    Some((webhook, turn)) = turns.next() => {
                        busy.remove(&webhook);
                        outcome = outcome.and(turn);
                        if turns.is_empty() {
                            return outcome;
                        }
                    }
                }
            };
            for webhook in due.into_iter().filter(|_| !lease.is_lost()) {
                if busy.len() < limits::CONCURRENT_FETCHES && busy.insert(webhook) {
                    turns.push(async move { (webhook, self.take_turn(webhook).await) });
                }
            }
            if turns.is_empty() {
                return outcome;
            }
            pause = limits::DELIVERY_INTERVAL;
        }
    }

    /// A delivery is marked only after its answer, so a kill repeats it.
    async fn take_turn(&self, id: WebhookId) -> Result<()> {
        let store = &self.kernel.store;
        let started = Instant::now();
        let Some(mut webhook) = store
            .webhook(id)
            .await?
            .filter(|webhook| webhook.is_enabled)
        else {
            return Ok(store
                .postpone_deliveries(id, self.kernel.now(), None)
                .await?);
        };
        let paused_until = webhook
            .failure
            .as_ref()
            .and_then(|failure| failure.paused_until);
        if paused_until.is_some_and(|until| self.kernel.now() < until) {
            return Ok(store
                .postpone_deliveries(id, self.kernel.now(), paused_until)
                .await?);
        }
        while started.elapsed() < limits::DELIVERY_TURN {
            let Some(mut delivery) = store.next_due_delivery(id, self.kernel.now()).await? else {
                break;
            };
            let response = self.send(&webhook, &delivery).await;
            let now = self.kernel.now();
            let asked_pause = response
                .as_ref()
                .ok()
                .and_then(|response| retry_after(response, now));
            let answer = response.map(|response| response.status());
            note(&mut delivery, &answer, now, asked_pause.unwrap_or_default());
            store.update_delivery(&delivery).await?;

            let longest = LONGEST_POSTPONEMENT.max(asked_pause.unwrap_or_default());
            let until = delivery.due_at.unwrap_or(Timestamp::MAX).min(now + longest);
            let is_overloaded = answer
                .as_ref()
                .is_ok_and(|status| OVERLOADED.contains(status));
            self.note_health(&mut webhook, &delivery, now, is_overloaded.then_some(until))
                .await?;
            let is_gone = matches!(answer, Ok(StatusCode::GONE));
            self.tell_owner_of_failure(&webhook, is_gone).await?;
            if is_gone {
                return self.disable(id).await;
            }
            if is_overloaded || answer.is_err() {
                return Ok(store.postpone_deliveries(id, now, Some(until)).await?);
            }
        }
        Ok(())
    }

    async fn note_health(
        &self,
        webhook: &mut Webhook,
        delivery: &Delivery,
        now: Timestamp,
        paused_until: Option<Timestamp>,
    ) -> Result<()> {
        let since = webhook
            .failure
            .as_ref()
            .map_or(now, |failure| failure.since);
        let last_error = delivery
            .attempts
            .last()
            .and_then(|attempt| attempt.error.clone());
        let failure = last_error.map(|last_error| WebhookFailure {
            since,
            last_error,
            paused_until,
        });
        if failure != webhook.failure {
            self.kernel
                .store
                .set_webhook_failure(webhook.id, failure.as_ref())
                .await?;
            webhook.failure = failure;
        }
        Ok(())
    }

    /// A receiver that is away for a few minutes is not worth a mail.
    async fn tell_owner_of_failure(&self, webhook: &Webhook, is_gone: bool) -> Result<()> {
        let Some(failure) = webhook
            .failure
            .as_ref()
            .filter(|_| self.kernel.sends_mail())
        else {
            return Ok(());
        };
        if !is_gone && self.kernel.now() < failure.since + limits::WEBHOOK_NOTICE_DELAY {
            return Ok(());
        }
        let notice = Notice {
            kind: MailKind::FailingWebhook,
            topic: webhook.id.0.to_string(),
            values: vec![
                ("host", webhook.host()),
                ("cause", failure.last_error.clone()),
            ],
        };
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction
            .notify_member(webhook.workspace, webhook.owner, &notice)
            .await?;
        transaction.commit().await
    }

    async fn send(&self, webhook: &Webhook, delivery: &Delivery) -> Result<Response, FetchError> {
        let id = format!("msg_{}", delivery.id.0);
        let now = self.kernel.now();
        let time = now.as_second().to_string();
        let signature = signatures(webhook, &format!("{id}.{time}.{}", delivery.body), now);
        let headers = [
            ("content-type", "application/json"),
            ("webhook-id", &id),
            ("webhook-timestamp", &time),
            ("webhook-signature", &signature),
        ];
        let headers: HeaderMap = headers
            .into_iter()
            .filter_map(|(name, value)| Some((HeaderName::from_static(name), value.parse().ok()?)))
            .collect();
        let url = webhook
            .url
            .parse()
            .map_err(|_| FetchError::Refused(Refusal::NotAWebUrl))?;
        self.kernel
            .fetcher
            .post(url, headers, delivery.body.clone())
            .await
    }

    async fn disable(&self, id: WebhookId) -> Result<()> {
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        if let Some(webhook) = self.kernel.store.webhook(id).await? {
            transaction
                .put_webhook(&Webhook {
                    is_enabled: false,
                    disabled_because: Some(DisabledBecause::Gone),
                    ..webhook
                })
                .await?;
        }
        transaction.commit().await
    }
}

fn note(
    delivery: &mut Delivery,
    answer: &Result<StatusCode, FetchError>,
    now: Timestamp,
    asked_pause: Duration,
) {
    let error = match answer {
        Ok(status) => (!status.is_success()).then(|| format!("The receiver answered {status}")),
        Err(failure) => Some(format!("The receiver {failure}")),
    };
    metrics::counter!("hoplet_webhook_attempts_total", "outcome" => if error.is_none() { "delivered" } else { "failed" }).increment(1);
    let pause = limits::DELIVERY_PAUSE_SECONDS.get(delivery.failures as usize);
    let pause = pause.filter(|_| error.is_some() && !matches!(answer, Ok(StatusCode::GONE)));
    // Deliveries that failed together should not come back together.
    let pause =
        pause.map(|seconds| Duration::from_secs(*seconds).mul_f64(rand::random_range(1.0..1.2)));
    delivery.due_at = pause.map(|pause| now + pause.max(asked_pause));
    delivery.failures += u64::from(error.is_some());
    delivery.attempts.push(DeliveryAttempt {
        at: now,
        status: answer.as_ref().ok().map(StatusCode::as_u16),
        error,
    });
    delivery.attempts.drain(
        ..delivery
            .attempts
            .len()
            .saturating_sub(limits::LOGGED_ATTEMPTS),
    );
}
