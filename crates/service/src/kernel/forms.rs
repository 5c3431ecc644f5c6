//! Claims on the dashboard's forms, so that one which is sent twice acts once, whichever nodes it
//! reaches.

use hoplet_domain::limits;
use hoplet_store::Receipt;

use super::Result;
use super::access::Actor;
use super::room::Kernel;

pub struct FormClaim([u8; 32]);

impl Kernel {
    /// `form` is all that was sent, with the id of its page. `None` means that it has been claimed
    /// before.
    pub async fn claim_form(&self, actor: &Actor, form: &str) -> Result<Option<FormClaim>> {
        let id = self.secrets.keyed_hash(
            "hoplet forms",
            format!("{} {form}", actor.user.0).as_bytes(),
        );
        let now = self.now();
        let receipt = Receipt {
            id,
            body: Vec::new(),
            created_at: now,
            expires_at: now + limits::IDEMPOTENCY_LIFETIME,
        };
        let is_first = self.store.add_receipt(&receipt).await?;
        Ok(is_first.then_some(FormClaim(id)))
    }

    /// The form did nothing, and so may be sent again.
    pub async fn release_form(&self, claim: FormClaim) -> Result<()> {
        Ok(self.store.delete_receipt(&claim.0).await?)
    }
}
