//! Handing a mail to the operator's server.

use hoplet_domain::{PublicUrl, limits};
use hoplet_store::QueuedMail;
use lettre::message::Mailbox;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::transport::smtp::{self, response::Category};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use tokio::time::timeout;
use url::Url;

use crate::kernel::{Error, Result, prepare_tls};

/// These enhanced status codes of RFC 3463 and RFC 7505 say that the recipient's mailbox does not exist, or takes no mail.
const NO_SUCH_MAILBOX: [&str; 6] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"];

/// Both are as they were typed.
#[derive(Clone)]
pub struct SmtpConfig {
    pub url: String,
    pub from: String,
}

pub(crate) struct Smtp {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

pub(super) struct SendFailure {
    pub cause: String,
    pub fault: Fault,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    /// The server takes no mail now.
    Outage,
    /// The server refuses this mail, perhaps only because of the sender's quota or settings.
    Refusal,
    BadRecipient,
}

impl Smtp {
    pub(crate) fn new(config: &SmtpConfig, site: &PublicUrl) -> Result<Self> {
        prepare_tls();
        let refused = |cause| Error::Setting("HOPLET_SMTP_URL", cause);
        let url = complete_url(&config.url, site).map_err(|cause| refused(cause.into()))?;
        let builder = AsyncSmtpTransport::<Tokio1Executor>::from_url(url.as_str())
            .map_err(|cause| refused(cause.to_string()))?;
        let from = config.from.parse().map_err(|_| {
            let expected =
                "expected an address such as links@example.com or 'Hoplet <links@example.com>'";
            Error::Setting("HOPLET_MAIL_FROM", expected.into())
        })?;
        Ok(Self {
            transport: builder.build(),
            from,
        })
    }

    /// It connects and signs in, and sends nothing.
    pub(crate) async fn probe(&self) -> Result<(), String> {
        match self.transport.test_connection().await {
            Ok(true) => Ok(()),
            Ok(false) => Err("it closed the connection".into()),
            Err(error) => Err(error.to_string()),
        }
    }

    pub(super) async fn send(&self, mail: &QueuedMail, text: String) -> Result<(), SendFailure> {
        let message = self.message(mail, text).map_err(|cause| SendFailure {
            cause,
            fault: Fault::BadRecipient,
        })?;
        match timeout(limits::MAIL_TIMEOUT, self.transport.send(message)).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(SendFailure {
                fault: fault_of(&error),
                cause: error.to_string(),
            }),
            Err(_) => Err(SendFailure {
                cause: "the server did not answer in time".into(),
                fault: Fault::Outage,
            }),
        }
    }

    fn message(&self, mail: &QueuedMail, text: String) -> Result<Message, String> {
        let recipient = mail.recipient.as_str().parse();
        let recipient =
            recipient.map_err(|cause| format!("the address cannot be used: {cause}"))?;
        // It keeps out-of-office replies away.
        let automatic = HeaderName::new_from_ascii_str("Auto-Submitted");
        Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, recipient))
            .subject(&mail.subject)
            // A mail that is sent again after a crash keeps its id, by which mailboxes drop the repeat.
            .message_id(Some(format!("<{}@{}>", mail.id, self.from.email.domain())))
            .raw_header(HeaderValue::new(automatic, "auto-generated".into()))
            .header(ContentType::TEXT_PLAIN)
            .body(text)
            .map_err(|cause| cause.to_string())
    }
}

fn fault_of(error: &smtp::Error) -> Fault {
    // The codes 550 to 559 are about a mailbox or a message. A wrong password is 535.
    let is_about_mail = error
        .status()
        .is_some_and(|code| code.category == Category::MailSystem);
    if !error.is_permanent() || !is_about_mail {
        return Fault::Outage;
    }
    let answer = error.to_string();
    if answer
        .split_whitespace()
        .any(|word| NO_SUCH_MAILBOX.contains(&word))
    {
        Fault::BadRecipient
    } else {
        Fault::Refusal
    }
}

/// The library's `smtp://` means no encryption. Ours requires STARTTLS of any server on another machine.
fn complete_url(typed: &str, site: &PublicUrl) -> Result<Url, &'static str> {
    let url = Url::parse(typed).ok().filter(|url| {
        matches!(url.scheme(), "smtp" | "smtps") && url.has_host() && !url.path().contains('@')
    });
    let mut url = url.ok_or(
        "expected a URL such as smtp://user:password@host:587, with any / ? # or % of the password percent-encoded",
    )?;
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    match url.query() {
        _ if url.scheme() == "smtps" => {}
        Some("tls=off") => url.set_query(None),
        Some("tls=required" | "tls=opportunistic") => {}
        Some(_) => return Err("its one option is tls, which is required, opportunistic or off"),
        None if !is_local => url.set_query(Some("tls=required")),
        None if url.password().is_some() => url.set_query(Some("tls=opportunistic")),
        None => {}
    }
    // The path is the name with which Hoplet greets the server.
    if url.path().len() <= 1 {
        url.set_path(site.host());
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_another_machine_needs_encryption_unless_that_is_turned_off() {
        let site = "https://s.example.com".parse().unwrap();
        for (typed, query) in [
            ("smtp://ada:secret@mail.example.com", Some("tls=required")),
            ("smtp://mail.example.com:25?tls=off", None),
            ("smtp://localhost:25", None),
            ("smtp://ada:secret@127.0.0.1", Some("tls=opportunistic")),
        ] {
            let url = complete_url(typed, &site).unwrap();
            assert_eq!(
                (url.query(), url.path()),
                (query, "/s.example.com"),
                "{typed}"
            );
        }
        for typed in [
            "mail.example.com:587",
            "smtp://ada:12/34@mail.example.com",
            "smtp://host?tls=no",
        ] {
            assert!(complete_url(typed, &site).is_err(), "{typed}");
        }
    }
}
