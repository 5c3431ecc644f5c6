//! Sending what is due.

use hoplet_domain::limits;
use hoplet_store::{Lock, QueuedMail};

use super::room::Mail;
use super::smtp::{SendFailure, Smtp};
use crate::kernel::{Lease, Result};

impl Mail {
    /// A mail is marked only after the server has taken it, so a kill repeats it.
    pub(super) async fn deliver(&self, smtp: &Smtp, lease: &Lease<'_>) -> Result<()> {
        let store = &self.kernel.store;
        while !lease.is_lost()
            && let Some(first) = store.next_due_mail(self.kernel.now()).await?
        {
            let mut mails = vec![first.clone()];
            if first.kind.is_notice() {
                let others = store.due_mails_like(&first, self.kernel.now()).await?;
                mails.extend(others.into_iter().filter(|mail| mail.id != first.id));
            }
            let paragraphs = Vec::from_iter(mails.iter().map(|mail| mail.body.as_str()));
            let text = format!("{}\n\n-- \n{}\n", paragraphs.join("\n\n"), first.footer);
            let sent = smtp.send(&first, text).await;
            self.note(&mails, sent.as_ref().err()).await?;
            if sent.is_err_and(|failure| !failure.is_refusal) {
                break;
            }
        }
        Ok(())
    }

    async fn note(&self, mails: &[QueuedMail], failure: Option<&SendFailure>) -> Result<()> {
        let outcome = if failure.is_some() { "failed" } else { "sent" };
        metrics::counter!("hoplet_mail_attempts_total", "outcome" => outcome).increment(1);
        let kind = mails[0].kind.as_str();
        let failures = mails[0].failures + 1;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        match failure {
            None => transaction.finish_mails(mails).await?,
            Some(failure) if failure.is_refusal && failures >= limits::REFUSED_MAIL_ATTEMPTS => {
                tracing::error!(
                    kind,
                    cause = failure.cause,
                    "gave up a mail that the server refuses"
                );
                transaction.finish_mails(mails).await?;
            }
            Some(failure) => {
                if failures == 1 {
                    tracing::warn!(
                        kind,
                        cause = failure.cause,
                        "a mail failed and will be retried"
                    );
                }
                let doubled = limits::SHORTEST_MAIL_PAUSE * (1 << (failures - 1).min(20));
                let until = self.kernel.now() + doubled.min(limits::LONGEST_MAIL_PAUSE);
                transaction
                    .postpone_mails(mails, failures, &failure.cause, until)
                    .await?;
            }
        }
        transaction.commit().await
    }
}
