//! The settings for e-mail.

use anyhow::{Result, bail};
use clap::Args;
use hoplet_service::SmtpConfig;

use super::values::filled;

#[derive(Args)]
pub(crate) struct MailSettings {
    /// smtp://user:password@host:587 for STARTTLS, or smtps:// for TLS from the start [default: no mail is sent]
    // Kept as text: an error from clap would repeat the value, password and all.
    #[arg(long, env = "HOPLET_SMTP_URL")]
    smtp_url: Option<String>,
    /// The sender, such as 'Hoplet <links@example.com>'
    #[arg(long, env = "HOPLET_MAIL_FROM")]
    mail_from: Option<String>,
}

impl MailSettings {
    pub(super) fn smtp(&self) -> Result<Option<SmtpConfig>> {
        match (filled(&self.smtp_url), filled(&self.mail_from)) {
            (Some(url), Some(from)) => Ok(Some(SmtpConfig { url, from })),
            (None, None) => Ok(None),
            _ => bail!("HOPLET_SMTP_URL and HOPLET_MAIL_FROM must be set together"),
        }
    }
}
