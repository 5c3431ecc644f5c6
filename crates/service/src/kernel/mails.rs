//! Putting mails into the outbox, in the reader's language and within the limits for one address.

use std::time::Duration;

use hoplet_domain::{Email, MailPreferences, User, UserId, WorkspaceId, limits};
use hoplet_locale::{Language, Locale};
use hoplet_store::{MailKind, QueuedMail};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Kernel, Result, Transaction, new_id};

const DAY: Duration = Duration::from_hours(24);

/// A mail's subject is the message `mail-<kind>`, and its text is that message's attribute `text`.
pub(crate) struct Letter<'a> {
    pub kind: MailKind,
    pub recipient: &'a Email,
    pub preferences: &'a MailPreferences,
    pub asked_by: Option<UserId>,
    pub values: Vec<(&'static str, String)>,
}

/// It tells people that something needs their attention.
pub(crate) struct Notice {
    pub kind: MailKind,
    /// Each person hears of one topic once in a day.
    pub topic: String,
    pub values: Vec<(&'static str, String)>,
}

pub(crate) fn locale_of(preferences: &MailPreferences) -> Locale {
    Locale {
        language: preferences.language.parse().unwrap_or(Language::English),
        zone: TimeZone::get(&preferences.zone).unwrap_or(TimeZone::UTC),
    }
}

impl Kernel {
    pub fn sends_mail(&self) -> bool {
        self.config.mail_site_name.is_some()
    }
}

impl Transaction {
    /// Returns whether the mail will be sent. The lock for accounts makes the limits exact.
    pub(crate) async fn send_mail(&mut self, letter: Letter<'_>) -> Result<bool> {
        let kernel = self.kernel().clone();
        if !kernel.sends_mail() {
            return Ok(false);
        }
        let store = &kernel.store;
        let now = kernel.now();
        if store
            .count_mails_to(letter.recipient, letter.kind, now - DAY)
            .await?
            >= limits::REQUESTED_MAILS_PER_DAY
        {
            return Ok(false);
        }
        if let Some(user) = letter.asked_by
            && store.count_mails_asked_by(user, now - DAY).await?
                >= limits::MAILED_INVITATIONS_PER_DAY
        {
            return Ok(false);
        }
        self.insert_mail(compose(&kernel, letter, new_id(), now))
            .await?;
        Ok(true)
    }

    pub(crate) async fn notify_administrators(&mut self, notice: &Notice) -> Result<()> {
        if !self.kernel().sends_mail() {
            return Ok(());
        }
        let administrators = self.kernel().store.administrators().await?;
        self.notify(&administrators, notice).await
    }

    /// It tells `member`, or else the workspace's owners if that member cannot be reached there.
    pub(crate) async fn notify_member(
        &mut self,
        workspace: WorkspaceId,
        member: UserId,
        notice: &Notice,
    ) -> Result<()> {
        let kernel = self.kernel().clone();
        if !kernel.sends_mail() {
            return Ok(());
        }
        if kernel.store.role(workspace, member).await?.is_some()
            && let Some(user) = kernel.store.user(member).await?
            && self.mailbox_of(&user).is_some()
        {
            return self.notify(&[user], notice).await;
        }
        let owners = kernel.store.owners(&[workspace]).await?;
        self.notify(
            &Vec::from_iter(owners.into_iter().map(|(_, owner)| owner)),
            notice,
        )
        .await
    }

    /// An address that nobody has confirmed may be a stranger's.
    pub(crate) fn mailbox_of<'a>(&self, user: &'a User) -> Option<&'a Email> {
        let is_blocked = self.kernel().policy().blocks.users.contains(&user.id);
        let email = user.email.as_ref();
        email.filter(|_| user.is_email_verified && !user.is_disabled && !is_blocked)
    }

    async fn notify(&mut self, users: &[User], notice: &Notice) -> Result<()> {
        let kernel = self.kernel().clone();
        let now = kernel.now();
        for user in users
            .iter()
            .filter(|user| !user.mail_preferences.mutes_notices)
        {
            let Some(recipient) = self.mailbox_of(user) else {
                continue;
            };
            let count_since = |time| kernel.store.count_mails_to(recipient, notice.kind, time);
            if count_since(now - DAY).await? >= limits::NOTICES_PER_DAY {
                continue;
            }
            let due_at = if count_since(now - limits::NOTICE_INTERVAL).await? > 0 {
                start_of_next(limits::NOTICE_INTERVAL, now)
            } else {
                now
            };
            let identity = (
                user.id,
                notice.kind.as_str(),
                &notice.topic,
                start_of_next(DAY, now),
            );
            let hash = kernel
                .secrets
                .keyed_hash("hoplet notices", format!("{identity:?}").as_bytes());
            let id = i64::from_le_bytes(std::array::from_fn(|index| hash[index])) & i64::MAX;
            let letter = Letter {
                kind: notice.kind,
                recipient,
                preferences: &user.mail_preferences,
                asked_by: None,
                values: notice.values.clone(),
            };
            self.insert_mail(compose(&kernel, letter, id, due_at))
                .await?;
        }
        Ok(())
    }
}

fn compose(kernel: &Kernel, letter: Letter<'_>, id: i64, due_at: Timestamp) -> QueuedMail {
    let Letter {
        kind, mut values, ..
    } = letter;
    values.push((
        "site",
        kernel.config.mail_site_name.clone().unwrap_or_default(),
    ));
    values.push(("dashboard", format!("{}/app", kernel.public_url())));
    let locale = locale_of(letter.preferences);
    let message = format!("mail-{}", kind.as_str());
    let is_optional = kind.is_notice() || kind == MailKind::Digest;
    let footer = if is_optional {
        "mail-footer-optional"
    } else {
        "mail-footer"
    };
    QueuedMail {
        id,
        recipient: letter.recipient.clone(),
        kind,
        asked_by: letter.asked_by,
        subject: locale.with(&message, &values),
        body: locale.with(&format!("{message}.text"), &values),
        footer: locale.with(footer, &values),
        due_at,
        failures: 0,
        created_at: kernel.now(),
    }
}

fn start_of_next(period: Duration, now: Timestamp) -> Timestamp {
    let seconds = period.as_secs() as i64;
    Timestamp::from_second((now.as_second() / seconds + 1) * seconds).unwrap_or(now)
}
