//! Who is let into a private link, and the tickets that carry a sign-in to another domain.

use hoplet_domain::{Code, DomainId, Guards, Route, TICKET_PARAMETER, UserId, limits, ticket_in};
use hoplet_store::Purpose;
use percent_encoding::percent_decode_str;
use url::Url;

use super::Visit;
use crate::access::Permission;
use crate::accounts::{Token, hash_of};
use crate::{Actor, Error, Node, Result, Service};

pub(super) enum Admission {
    Unknown,
    Refused,
    /// With the hash of the ticket that is to be spent, if it took one.
    Granted {
        ticket: Option<[u8; 32]>,
    },
}

impl Node {
    pub(super) async fn admit(
        &self,
        visit: &Visit<'_>,
        route: &Route,
        rest: &str,
        guards: &Guards,
    ) -> Result<Admission> {
        match self.try_to_admit(visit, route, rest, guards).await {
            Err(Error::Unauthenticated(_)) => Ok(Admission::Unknown),
            Err(Error::Forbidden(_)) => Ok(Admission::Refused),
            outcome => outcome,
        }
    }

    pub(super) async fn spend_ticket(&self, hash: &[u8; 32]) -> Result<bool> {
        let mut writer = self.service.store.write().await?;
        let was_unspent = writer.delete_token(Purpose::Ticket, hash).await?;
        self.service
            .memory
            .commit(writer)
            .await
            .map(|()| was_unspent)
    }

    async fn try_to_admit(
        &self,
        visit: &Visit<'_>,
        route: &Route,
        rest: &str,
        guards: &Guards,
    ) -> Result<Admission> {
        let Some(allowed) = &guards.allowed_users else {
            return Ok(Admission::Granted { ticket: None });
        };
        let service = &self.service;
        let path = format!(
            "{}/{}",
            route.name.code,
            percent_decode_str(rest).decode_utf8_lossy()
        );
        let path = Code::parse(&path)
            .filter(|_| !rest.is_empty())
            .unwrap_or_else(|| route.name.code.clone());
        let ticket =
            ticket_in(visit.query).map(|ticket| ticket_hash(ticket, route.name.domain, &path));
        let (user, key, ticket): (UserId, Option<Actor>, _) = match (visit.token, ticket) {
            (Some(token), _) => {
                let actor = self.authenticate(token, None, visit.requester()).await?;
                (actor.user, actor.key().map(|_| actor), None)
            }
            (None, Some(hash)) => match service
                .store
                .token(Purpose::Ticket, &hash, service.now())
                .await?
            {
                Some((user, _)) => (user, None, Some(hash)),
                None => return Ok(Admission::Unknown),
            },
            (None, None) => return Ok(Admission::Unknown),
        };
        let user = service.user(user).await?;
        service.require_good_standing(&user).await?;
        // Members could read the destination anyway, but a key stands only for its own workspace.
        let is_member = match key {
            Some(key) => key
                .may(Permission::ReadLinks)
                .is_ok_and(|workspace| workspace == route.workspace),
            None => service
                .store
                .role(route.workspace, user.id)
                .await?
                .is_some(),
        };
        let is_listed =
            user.is_email_verified && user.email.is_some_and(|email| allowed.contains(&email));
        let is_granted = is_member || is_listed;
        Ok(if is_granted {
            Admission::Granted { ticket }
        } else {
            Admission::Refused
        })
    }
}

impl Service {
    /// Where to send someone who has signed in to open `short_url`, or `None` if that is not from here.
    /// The session's cookie reaches only the default domain, so any other gets a ticket.
    pub async fn way_back_to(&self, actor: &Actor, short_url: &str) -> Result<Option<String>> {
        actor.may(Permission::ManageAccount)?;
        let (policy, Ok(url)) = (self.policy(), Url::parse(short_url)) else {
            return Ok(None);
        };
        let Some((domain, code)) = policy.domains.locate(&url) else {
            return Ok(None);
        };
        // Built anew, so that nothing of the request but the path and the query is in it.
        let mut pairs: Vec<String> = url.query().into_iter().map(String::from).collect();
        if domain.id != DomainId::DEFAULT {
            let (ticket, mut writer) = (Token::new("").text, self.store.write().await?);
            let (hash, expires_at) = (
                ticket_hash(&ticket, domain.id, &code),
                self.now() + limits::TICKET_LIFETIME,
            );
            writer
                .insert_token(Purpose::Ticket, &hash, actor.user, expires_at)
                .await?;
            self.memory.commit(writer).await?;
            pairs.push(format!("{TICKET_PARAMETER}={ticket}"));
        }
        let separator = if pairs.is_empty() { "" } else { "?" };
        let path = domain.url.relative_path(url.path());
        Ok(path.map(|path| format!("{}/{path}{separator}{}", domain.url, pairs.join("&"))))
    }
}

/// The link is part of what is stored, so the ticket opens no other.
fn ticket_hash(ticket: &str, domain: DomainId, code: &Code) -> [u8; 32] {
    hash_of(&format!("{} {code}\n{ticket}", domain.0))
}
