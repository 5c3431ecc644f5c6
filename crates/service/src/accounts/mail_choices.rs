//! Which mails a user wants, and in which language.

use hoplet_domain::{MailPreferences, User};
use hoplet_locale::Locale;
use hoplet_store::Lock;
use jiff::Timestamp;
use jiff::civil::Weekday;

use super::room::Accounts;
use crate::kernel::{Actor, Permission, Result, locale_of};

const DIGEST_HOUR: i8 = 7;

impl Accounts {
    /// `None` keeps a choice.
    pub async fn choose_mails(
        &self,
        actor: &Actor,
        wants_digest: Option<bool>,
        wants_notices: Option<bool>,
    ) -> Result<User> {
        actor.may(Permission::ManageAccount)?;
        self.require_mail()?;
        let now = self.kernel.now();
        self.change_mail_choices(actor, |user| {
            if let Some(wants_digest) = wants_digest {
                let next = next_digest_time(&user.mail_preferences, now);
                user.digest_due_at = wants_digest.then(|| user.digest_due_at.unwrap_or(next));
            }
            if let Some(wants_notices) = wants_notices {
                user.mail_preferences.mutes_notices = !wants_notices;
            }
        })
        .await
    }

    /// Mails follow the language and the zone in which the user last saw a page.
    pub async fn remember_locale(&self, actor: &Actor, user: &User, locale: &Locale) -> Result<()> {
        let language = locale.language.as_str();
        let zone = locale.zone_name();
        let known = &user.mail_preferences;
        if !self.kernel.sends_mail() || (known.language == language && known.zone == zone) {
            return Ok(());
        }
        self.change_mail_choices(actor, |user| {
            user.mail_preferences.language = language.into();
            user.mail_preferences.zone = zone.into();
        })
        .await?;
        Ok(())
    }

    async fn change_mail_choices(
        &self,
        actor: &Actor,
        change: impl FnOnce(&mut User),
    ) -> Result<User> {
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let mut user = self.user(actor.user).await?;
        change(&mut user);
        transaction.set_mail_choices(&user).await?;
        transaction.commit().await?;
        Ok(user)
    }
}

/// Returns the next Monday morning in the user's zone.
pub(crate) fn next_digest_time(preferences: &MailPreferences, now: Timestamp) -> Timestamp {
    let zone = locale_of(preferences).zone;
    let monday = zone.to_datetime(now).date().nth_weekday(1, Weekday::Monday);
    monday
        .and_then(|day| zone.to_timestamp(day.at(DIGEST_HOUR, 0, 0, 0)))
        .unwrap_or(Timestamp::MAX)
}
