//! A form before a redirect that is sent twice spends and counts one click, and leads on both
//! times.

use hoplet_analytics::ClickKey;
use hoplet_domain::{Route, limits};
use hoplet_store::Receipt;
use jiff::Timestamp;
use serde_json::json;

use super::receipt_cache::ReceiptId;
use crate::{Resolver, Result, Visit};

impl Resolver {
    /// It covers the guards and destinations, so that an edit ends what the form had opened.
    pub(super) fn receipt_id(&self, visit: &Visit<'_>, route: &Route) -> Option<ReceiptId> {
        let form_id = visit.form_id?;
        let target = route.target.as_ref()?;
        let form = json!([
            form_id,
            route.link.0,
            visit.raw_path,
            target.url,
            target.guards,
            target.routing
        ]);
        let mut hasher = blake3::Hasher::new_keyed(&self.receipt_key);
        hasher.update(form.to_string().as_bytes());
        hasher.update(visit.visitor.user_agent);
        if let Some(password) = &visit.password {
            hasher.update(password.as_bytes());
        }
        Some(hasher.finalize().into())
    }

    /// The click that this form has led to before.
    pub(super) async fn earlier_click(
        &self,
        id: &ReceiptId,
        route: &Route,
        now: Timestamp,
    ) -> Result<Option<ClickKey>> {
        let remembered = self.receipts.get(id, now);
        let guards = route
            .target
            .as_ref()
            .and_then(|target| target.guards.as_ref());
        if remembered.is_some() || guards.is_none_or(|guards| guards.max_clicks.is_none()) {
            return Ok(remembered);
        }
        let body = self.store.receipt_body(id, now).await?;
        let stored = body.and_then(|body| serde_json::from_slice(&body).ok());
        Ok(stored.map(|(at, nonce)| ClickKey {
            at,
            link: route.link,
            nonce,
        }))
    }
}

pub(super) fn receipt_for(id: ReceiptId, click: ClickKey, now: Timestamp) -> Receipt {
    let body = json!([click.at, click.nonce]).to_string().into_bytes();
    Receipt {
        id,
        body,
        created_at: now,
        expires_at: now + limits::RECEIPT_LIFETIME,
    }
}
