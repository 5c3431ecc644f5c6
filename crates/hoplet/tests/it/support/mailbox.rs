//! The least of an SMTP server, on loopback. `servers::smtp` has a real one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use mail_parser::MessageParser;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

#[derive(Clone)]
pub(crate) struct Mailbox {
    pub url: String,
    pub is_over_quota: Arc<AtomicBool>,
    mails: Arc<Mutex<Vec<ReceivedMail>>>,
}

#[derive(Debug)]
pub(crate) struct ReceivedMail {
    pub to: String,
    pub subject: String,
    pub text: String,
}

impl ReceivedMail {
    pub(crate) fn parse(raw: &[u8]) -> Self {
        let message = MessageParser::default().parse(raw).unwrap();
        Self {
            to: message
                .to()
                .unwrap()
                .first()
                .unwrap()
                .address()
                .unwrap()
                .into(),
            subject: message.subject().unwrap().into(),
            text: message.body_text(0).unwrap().replace("\r\n", "\n"),
        }
    }

    pub(crate) fn token(&self) -> &str {
        &self.text.split_once("?token=").unwrap().1[..40]
    }
}

impl Mailbox {
    pub(crate) async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mailbox = Self {
            url: format!("smtp://{}", listener.local_addr().unwrap()),
            is_over_quota: Arc::default(),
            mails: Arc::default(),
        };
        let server = mailbox.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let _ = server.converse(client).await;
            }
        });
        mailbox
    }

    /// Returns those since the last call.
    pub(crate) fn take(&self) -> Vec<ReceivedMail> {
        std::mem::take(&mut self.mails.lock().unwrap())
    }

    /// It refuses every address that starts with `nobody`.
    async fn converse(&self, client: TcpStream) -> std::io::Result<()> {
        let (reader, mut writer) = client.into_split();
        let mut lines = BufReader::new(reader).lines();
        writer.write_all(b"220 ready\r\n").await?;
        while let Some(command) = lines.next_line().await? {
            if command == "DATA" {
                writer.write_all(b"354 go on\r\n").await?;
                let mut raw = String::new();
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    raw = raw + &line + "\r\n";
                }
                self.mails
                    .lock()
                    .unwrap()
                    .push(ReceivedMail::parse(raw.as_bytes()));
            }
            let answer: &[u8] = if command.starts_with("RCPT TO:<nobody") {
                b"550 5.1.1 unknown\r\n"
            } else if self.is_over_quota.load(Ordering::Relaxed) && command.starts_with("RCPT") {
                b"550 5.4.5 the daily limit is exceeded\r\n"
            } else {
                b"250 ok\r\n"
            };
            writer.write_all(answer).await?;
        }
        Ok(())
    }
}
