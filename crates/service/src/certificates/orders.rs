//! Which certificates are due, and what follows an order.

use std::collections::HashMap;
use std::time::Duration;

use hoplet_domain::{Refusal, limits};
use hoplet_store::{CertificateOrder, Lock, MailKind};
use jiff::Timestamp;
use tokio::time::timeout;

use super::acme::OrderFailure;
use super::room::{AcmeConfig, Certificates};
use super::served::LoadedCertificate;
use crate::kernel::{Actor, Error, Lease, Notice, Permission, Result, doubling_pause};

impl Certificates {
    /// Returns when the next order is due.
    pub(super) async fn order_due_certificates(
        &self,
        config: &AcmeConfig,
        lease: &Lease<'_>,
    ) -> Result<Timestamp> {
        let stored = self.kernel.store.certificate_orders().await?.into_iter();
        let mut stored: HashMap<_, _> = stored.map(|order| (order.host.clone(), order)).collect();
        let mut next_due = Timestamp::MAX;
        for host in self.https_hosts() {
            let order = stored.remove(&host).unwrap_or_else(|| first_order(host));
            let is_due =
                order.due_at <= self.kernel.now() || order.directory != config.directory.as_str();
            if lease.is_lost() {
                return Ok(Timestamp::MIN);
            }
            let due_at = if is_due {
                self.attempt(config, order).await?
            } else {
                order.due_at
            };
            next_due = next_due.min(due_at);
        }
        // A host may only be missing from this worker's settings, so its certificate stays until it expires.
        for order in stored.values() {
            if order.expires_at.is_none_or(|end| end < self.kernel.now()) {
                let mut transaction = self.kernel.begin(Lock::None).await?;
                transaction.delete_certificate(&order.host).await?;
                transaction.commit().await?;
            }
        }
        Ok(next_due)
    }

    /// Returns when the host's next order is due.
    async fn attempt(&self, config: &AcmeConfig, mut order: CertificateOrder) -> Result<Timestamp> {
        // The claim also keeps a worker that crashes again and again within the authority's limits.
        let started = self.kernel.now();
        let claimed_until = started + limits::ACME_ORDER_TIMEOUT;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        if !transaction
            .claim_certificate_order(&order, config.directory.as_str(), started, claimed_until)
            .await?
        {
            return Ok(started);
        }
        transaction.commit().await?;

        let host = order.host.clone();
        let outcome = timeout(limits::ACME_ORDER_TIMEOUT, self.order(config, &host))
            .await
            .unwrap_or_else(|_| Err(OrderFailure::refusal("the order took too long")))
            .and_then(|issued| LoadedCertificate::parse(issued).map_err(OrderFailure::refusal));
        let now = self.kernel.now();
        let mut transaction = self.kernel.begin(Lock::None).await?;
        match outcome {
            Ok(LoadedCertificate {
                issued, validity, ..
            }) => {
                tracing::info!(host, expires_at = %validity.expires_at, "got a certificate");
                transaction
                    .store_certificate(&issued, validity.expires_at)
                    .await?;
                // With a clock that is far ahead, each new certificate would be due at once.
                let renewal = Some(validity.renewal_time()).filter(|time| *time > now);
                order.due_at = renewal.unwrap_or(now + Duration::from_hours(48));
                order.failures = 0;
                order.refusals = 0;
                order.last_error = None;
            }
            Err(failure) => {
                let pause = count_failure(&mut order, &failure);
                order.due_at = now + pause;
                tracing::warn!(host, cause = failure.cause, next_attempt = %order.due_at, "cannot get a certificate");
                // An outage of a few seconds is not worth a mail.
                if pause >= Duration::from_mins(1) {
                    let notice = Notice {
                        kind: MailKind::FailedCertificate,
                        topic: host.clone(),
                        values: vec![("host", host), ("cause", failure.cause.clone())],
                    };
                    transaction.notify_administrators(&notice).await?;
                }
                order.last_error = Some(failure.cause);
            }
        }
        transaction.schedule_certificate_order(&order).await?;
        transaction.commit().await?;
        Ok(order.due_at)
    }

    /// Repeats a failed order as soon as the authority's limits allow.
    pub async fn retry(&self, actor: &Actor, host: &str) -> Result<()> {
        actor.may(Permission::Administer)?;
        let orders = self.kernel.store.certificate_orders().await?;
        let order = orders.iter().find(|order| order.host == host);
        let order = order.ok_or(Error::NotFound(Refusal::DomainNotFound))?;
        if order.failures == 0 {
            return Ok(());
        }
        let due_at = order.attempted_at + limits::ACME_MANUAL_RETRY_PAUSE;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction.advance_certificate_order(host, due_at).await?;
        transaction.commit().await
    }
}

fn first_order(host: String) -> CertificateOrder {
    CertificateOrder {
        host,
        directory: String::new(),
        revision: None,
        expires_at: None,
        due_at: Timestamp::UNIX_EPOCH,
        attempted_at: Timestamp::UNIX_EPOCH,
        failures: 0,
        refusals: 0,
        last_error: None,
    }
}

/// Returns the pause before the next order.
fn count_failure(order: &mut CertificateOrder, failure: &OrderFailure) -> Duration {
    let pause = if failure.is_outage {
        let outages = order.failures - order.refusals;
        doubling_pause(limits::SHORTEST_ACME_OUTAGE_PAUSE, outages)
            .min(limits::LONGEST_ACME_OUTAGE_PAUSE)
    } else {
        let pauses = limits::ACME_REFUSAL_PAUSE_MINUTES;
        Duration::from_mins(pauses[(order.refusals as usize).min(pauses.len() - 1)])
    };
    order.failures += 1;
    order.refusals += u64::from(!failure.is_outage);
    pause
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refused_orders_stay_within_five_an_hour_and_end_at_one_a_day() {
        let refusal = OrderFailure::refusal("");
        let mut order = first_order(String::new());
        let mut time = Duration::ZERO;
        let mut in_first_hour = 0;
        for _ in 0..100 {
            in_first_hour += u32::from(time <= Duration::from_hours(1));
            time += count_failure(&mut order, &refusal);
        }
        assert_eq!(in_first_hour, 4);
        assert_eq!(
            count_failure(&mut order, &refusal),
            Duration::from_hours(24)
        );
    }

    #[test]
    fn an_outage_does_not_lengthen_the_pause_after_a_refusal() {
        let refusal = OrderFailure::refusal("");
        let outage = OrderFailure {
            is_outage: true,
            ..OrderFailure::refusal("")
        };
        let mut order = first_order(String::new());
        for _ in 0..10 {
            count_failure(&mut order, &outage);
        }
        assert_eq!(count_failure(&mut order, &refusal), Duration::from_mins(1));
    }
}
