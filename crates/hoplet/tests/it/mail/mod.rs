//! E-mail.

mod accounts;
mod notices;

use std::ops::Deref;

use hoplet_service::SmtpConfig;
use serde_json::json;

use crate::support::{Client, Mailbox, ReceivedMail, Settings, TestApp};

/// It derefs to its app.
struct Mailing {
    app: TestApp,
    mailbox: Mailbox,
}

impl Mailing {
    async fn new() -> Self {
        Self::with(|_| {}).await
    }

    async fn with(adjust: impl FnOnce(&mut Settings)) -> Self {
        let mailbox = Mailbox::start().await;
        let app = TestApp::with(|settings| {
            settings.app.kernel.mail_site_name = Some("Hoplet".into());
            settings.app.smtp = Some(SmtpConfig {
                url: mailbox.url.clone(),
                from: "Hoplet <links@example.com>".into(),
            });
            adjust(settings);
        });
        Self {
            app: app.await,
            mailbox,
        }
    }

    async fn mails(&self) -> Vec<ReceivedMail> {
        self.run_job("send mails").await;
        self.mailbox.take()
    }

    async fn one_mail(&self, to: &str) -> ReceivedMail {
        let mut mails = self.mails().await;
        assert_eq!(
            Vec::from_iter(mails.iter().map(|mail| &mail.to)),
            [to],
            "{mails:?}"
        );
        mails.remove(0)
    }

    async fn administrator(&self, email: &str) -> Client {
        let user = self.member(email, "owner").await;
        let path = format!("/api/admin/users/{}", user.user_id().await);
        self.patch(&path, json!({"administrator": true}))
            .await
            .expect(200);
        user
    }
}

impl Deref for Mailing {
    type Target = TestApp;

    fn deref(&self) -> &TestApp {
        &self.app
    }
}
