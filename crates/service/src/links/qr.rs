//! The QR code of a link.

use super::lookup::{LinkAddress, refuse_deleted};
use super::qr_code::{QrCode, QrStyle};
use super::room::Links;
use crate::kernel::{Actor, Permission, Result};

impl Links {
    /// It holds the name that `address` gives, so each alias has a code of its own.
    pub async fn qr_code(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        style: &QrStyle,
    ) -> Result<QrCode> {
        let (name, link) = self
            .find_name_and_link(actor.may(Permission::ReadLinks)?, address)
            .await?;
        refuse_deleted(&link)?;
        Ok(QrCode::new(
            &self.kernel.policy().domains.short_url(&name),
            style,
        )?)
    }
}
