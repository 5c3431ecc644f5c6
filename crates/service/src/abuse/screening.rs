//! Checking what a link is about to be given. Every way of making or editing one passes here.

use std::borrow::Cow;

use hoplet_domain::{Destination, Email, Invalid, LinkOptions, Refusal};

use super::room::Abuse;
use crate::accounts::unverified_address;
use crate::kernel::{Error, Result};

/// Only what is new is checked, so that a link with a blocked destination can still be mended.
pub(crate) struct Candidate<'a> {
    pub before: Option<&'a LinkOptions>,
    pub after: &'a LinkOptions,
}

impl Abuse {
    /// Gives the refusal of each candidate, if there is one.
    pub(crate) async fn screen(&self, candidates: &[Candidate<'_>]) -> Result<Vec<Option<Error>>> {
        let policy = self.kernel.policy();
        let emails: Vec<&Email> = candidates.iter().flat_map(Candidate::new_users).collect();
        let known = self.kernel.store.known_emails(&emails).await?;
        let refusal = |candidate: &Candidate<'_>| {
            // Anyone can sign up with an address, now or later, so the link would be no use to its
            // owner.
            let user_refusal = candidate
                .new_users()
                .find_map(|email| match known.get(email) {
                    None => Some(Invalid::new(
                        "allowedUsers",
                        Refusal::UnknownUser {
                            email: email.to_string(),
                        },
                    )),
                    Some(false) => Some(unverified_address("allowedUsers", email)),
                    Some(true) => None,
                });
            candidate
                .refusal(|url| policy.refusal_for(url))
                .or(user_refusal.map(Error::from))
        };
        let mut refusals: Vec<_> = candidates.iter().map(refusal).collect();

        if let Some(safe_browsing) = &self.safe_browsing {
            let passed = candidates
                .iter()
                .zip(&refusals)
                .filter(|(_, refusal)| refusal.is_none());
            let urls = passed
                .flat_map(|(candidate, _)| candidate.new_destinations())
                .map(|(_, url)| url)
                .collect();
            let flagged = safe_browsing.flagged(urls, self.kernel.now()).await?;
            let objection = |url: &_| {
                flagged
                    .contains(url)
                    .then_some(Refusal::UnsafeBySafeBrowsing)
            };
            for (candidate, refusal) in candidates.iter().zip(&mut refusals) {
                *refusal = refusal.take().or_else(|| candidate.refusal(objection));
            }
        }
        Ok(refusals)
    }
}

impl<'a> Candidate<'a> {
    pub(crate) fn new_destinations(
        &self,
    ) -> impl Iterator<Item = (Cow<'static, str>, &'a Destination)> {
        let is_old = |url| {
            self.before
                .is_some_and(|before| before.destinations().any(|(_, old)| old == url))
        };
        self.after
            .destinations()
            .filter(move |(_, url)| !is_old(*url))
    }

    fn new_users(&self) -> impl Iterator<Item = &'a Email> {
        let old = self
            .before
            .and_then(|before| before.guards.allowed_users.as_deref())
            .unwrap_or_default();
        self.after
            .guards
            .allowed_users
            .iter()
            .flatten()
            .filter(move |email| !old.contains(email))
    }

    fn refusal(&self, objection: impl Fn(&Destination) -> Option<Refusal>) -> Option<Error> {
        let refusal = self
            .new_destinations()
            .find_map(|(field, url)| Some(Invalid::new(field, objection(url)?)))?;
        metrics::counter!("hoplet_destinations_refused_total").increment(1);
        Some(Error::DestinationRefused(refusal))
    }
}
