//! Sending what is due.

use hoplet_domain::limits;
use hoplet_store::{Lock, MailKind, QueuedMail};

use super::room::Mail;
use super::smtp::{Fault, SendFailure, Smtp};
use crate::kernel::{Lease, Result, doubling_pause};

impl Mail {
    /// A mail is marked only after the server has taken it, so a kill repeats it.
    pub(super) async fn deliver(&self, smtp: &Smtp, lease: &Lease<'_>) -> Result<()> {
        let store = &self.kernel.store;
        while !lease.is_lost()
            && let Some(first) = store.next_due_mail(self.kernel.now()).await?
        {
            let mut mails = vec![first.clone()];
            if self.has_expired_link(&first) {
                tracing::warn!(
                    kind = first.kind.as_str(),
                    "gave up a mail whose link has expired"
                );
                let mut transaction = self.kernel.begin(Lock::None).await?;
                transaction.finish_mails(&mails).await?;
                transaction.commit().await?;
                continue;
            }
            if first.kind.is_notice() {
                let others = store.due_mails_like(&first, self.kernel.now()).await?;
                mails.extend(others.into_iter().filter(|mail| mail.id != first.id));
            }
            let paragraphs = Vec::from_iter(mails.iter().map(|mail| mail.body.as_str()));
            let text = format!("{}\n\n-- \n{}\n", paragraphs.join("\n\n"), first.footer);
            let sent = smtp.send(&first, text).await;
            self.note(&mails, sent.as_ref().err()).await?;
            if sent.is_err_and(|failure| failure.fault == Fault::Outage) {
                break;
            }
        }
        Ok(())
    }

    fn has_expired_link(&self, mail: &QueuedMail) -> bool {
        matches!(mail.kind, MailKind::Reset | MailKind::Confirmation)
            && mail.created_at + limits::RESET_LIFETIME <= self.kernel.now()
    }

    async fn note(&self, mails: &[QueuedMail], failure: Option<&SendFailure>) -> Result<()> {
        let outcome = if failure.is_some() { "failed" } else { "sent" };
        metrics::counter!("hoplet_mail_attempts_total", "outcome" => outcome).increment(1);
        let kind = mails[0].kind.as_str();
        let failures = mails[0].failures + 1;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        match failure {
            None => transaction.finish_mails(mails).await?,
            Some(failure)
                if failure.fault == Fault::BadRecipient
                    && failures >= limits::REFUSED_MAIL_ATTEMPTS =>
            {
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
                let longest = match failure.fault {
                    Fault::Outage => limits::LONGEST_MAIL_PAUSE,
                    Fault::Refusal | Fault::BadRecipient => limits::LONGEST_REFUSED_MAIL_PAUSE,
                };
                let pause = doubling_pause(limits::SHORTEST_MAIL_PAUSE, mails[0].failures);
                let until = self.kernel.now() + pause.min(longest);
                transaction
                    .postpone_mails(mails, failures, &failure.cause, until)
                    .await?;
            }
        }
        transaction.commit().await
    }
}
