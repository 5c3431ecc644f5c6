//! The guards that need accounts: private links, their tickets, and passwords.

use async_trait::async_trait;
use hoplet_domain::{Email, Password, Route};

use crate::{PasswordAttempt, Result, Visit};

#[async_trait]
pub trait AccountGuards: Send + Sync {
    /// Decides whether the visitor may open a private link. `rest` is the path that the link
    /// forwards.
    async fn admit(
        &self,
        visit: &Visit<'_>,
        route: &Route,
        rest: &str,
        allowed: &[Email],
    ) -> Result<Admission>;

    /// Returns whether the ticket was still unspent.
    async fn spend_ticket(&self, hash: &[u8; 32]) -> Result<bool>;

    async fn is_right_password(
        &self,
        password: Password,
        attempt: PasswordAttempt<'_>,
    ) -> Result<bool>;
}

pub enum Admission {
    Unknown,
    Refused,
    /// It holds the hash of the ticket that is to be spent, if the visitor came with one.
    Granted {
        ticket: Option<[u8; 32]>,
    },
}
