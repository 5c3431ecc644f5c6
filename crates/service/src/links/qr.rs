//! The QR codes of links, and the style that a workspace saves for them.

use std::sync::Arc;

use hoplet_domain::{Code, ImageName, QrFormat, QrStyle, WorkspaceId};
use hoplet_graphics::{Logo, QrCode};
use hoplet_store::Lock;
use serde_json::json;

use super::lookup::refuse_deleted;
use super::{LinkAddress, Links};
use crate::kernel::{Actor, Error, Permission, Result};

/// A style is tried out on a code as long as a generated one.
const SAMPLE_CODE: &str = "aZ3kP9q";

#[derive(Clone, Debug, Default)]
pub struct QrRequest {
    pub style: QrStyle,
    /// Otherwise the saved style gives each value that `style` lacks.
    pub ignores_saved_style: bool,
}

/// A style with its logo, which is decoded once however many codes are drawn.
#[derive(Clone)]
pub(crate) struct LoadedStyle {
    style: QrStyle,
    logo: Option<Arc<Logo>>,
    workspace: WorkspaceId,
}

impl Links {
    /// The code holds the name that `address` gives, so each alias has a code of its own.
    pub async fn qr_file(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        request: QrRequest,
        format: QrFormat,
    ) -> Result<Vec<u8>> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let short_url = self.short_url_for_qr(workspace, address).await?;
        let style = self.load_qr_style(workspace, request).await?;
        self.draw_qr_file(short_url, style, format).await
    }

    /// Draws an SVG in the saved style. The link need not exist yet.
    pub async fn qr_preview(&self, actor: &Actor, short_url: String) -> Result<Vec<u8>> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let style = self.load_qr_style(workspace, QrRequest::default()).await?;
        self.draw_qr_file(short_url, style, QrFormat::Svg).await
    }

    /// A terminal can show no shapes and no logo, so the saved style plays no part.
    pub async fn qr_text(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        style: &QrStyle,
    ) -> Result<String> {
        let short_url = self
            .short_url_for_qr(actor.may(Permission::ReadLinks)?, address)
            .await?;
        Ok(QrCode::new(&short_url, style, None)?.text())
    }

    pub async fn qr_style(&self, actor: &Actor) -> Result<QrStyle> {
        let mut style = self
            .kernel
            .store
            .qr_style(actor.may(Permission::ReadLinks)?)
            .await?;
        let logo = style.logo_url.as_deref().and_then(ImageName::parse);
        style.logo_url = logo.map(|name| name.url_on(self.kernel.public_url()));
        Ok(style)
    }

    /// The default style takes the saved one away.
    pub async fn save_qr_style(&self, actor: &Actor, style: QrStyle) -> Result<()> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let request = QrRequest {
            style,
            ignores_saved_style: true,
        };
        let loaded = self.load_qr_style(workspace, request).await?;
        let sample = self
            .kernel
            .public_url()
            .short_url(&Code::trusted(SAMPLE_CODE.into()));
        self.draw_qr_file(sample, loaded.clone(), QrFormat::Svg)
            .await?;
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        transaction.set_qr_style(workspace, &loaded.style).await?;
        transaction.audit(actor, "qr_style.save", "", json!(loaded.style));
        transaction.commit().await
    }

    pub(crate) async fn load_qr_style(
        &self,
        workspace: WorkspaceId,
        request: QrRequest,
    ) -> Result<LoadedStyle> {
        let mut style = request.style;
        if !request.ignores_saved_style {
            style = style.or(self.kernel.store.qr_style(workspace).await?);
        }
        let mut logo = None;
        if let Some(url) = &mut style.logo_url {
            let name = ImageName::require_in_url("logoUrl", url, &self.kernel.policy().domains)?;
            logo = Some(self.images.logo(workspace, &name, &self.drawing).await?);
            *url = name.to_string();
        }
        Ok(LoadedStyle {
            style,
            logo,
            workspace,
        })
    }

    pub(crate) async fn draw_qr_file(
        &self,
        short_url: String,
        loaded: LoadedStyle,
        format: QrFormat,
    ) -> Result<Vec<u8>> {
        let workspace = loaded.workspace;
        let draw = move || {
            QrCode::new(&short_url, &loaded.style, loaded.logo)?
                .file(format)
                .map_err(Error::internal)
        };
        self.drawing.run(workspace, draw).await
    }

    async fn short_url_for_qr(
        &self,
        workspace: WorkspaceId,
        address: &LinkAddress,
    ) -> Result<String> {
        let (name, link) = self.find_name_and_link(workspace, address).await?;
        refuse_deleted(&link)?;
        Ok(self.kernel.policy().domains.short_url(&name))
    }
}
