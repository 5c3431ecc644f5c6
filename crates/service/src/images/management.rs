//! Uploading, listing and deleting images.

use crate::kernel::Turns;
use std::sync::Arc;

use hoplet_domain::{ImageName, Invalid, LinkOptions, Refusal, WorkspaceId, limits};
use hoplet_graphics::{Logo, clean_image};
use hoplet_store::{Image, LinkFilter, Lock, Sort};
use serde_json::json;

use super::Images;
use crate::kernel::{Actor, Error, PageRequest, Paged, Permission, Result, Transaction, new_id};

pub struct UploadedImage {
    pub image: Image,
    /// It is false if the workspace had this very image already.
    pub is_new: bool,
}

impl Images {
    /// An upload asks this before it reads the file.
    pub fn may_upload(&self, actor: &Actor) -> Result<()> {
        actor.may(Permission::WriteLinks)?;
        Ok(())
    }

    pub async fn upload(
        &self,
        actor: &Actor,
        file: impl AsRef<[u8]> + Send + 'static,
    ) -> Result<UploadedImage> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let limit = limits::IMAGE_UPLOAD_BYTES;
        let cleaning = move || match file.as_ref() {
            [] => Err(Refusal::Empty),
            file if file.len() > limit => Err(Refusal::TooLarge { limit }),
            file => clean_image(file),
        };
        let clean = self
            .decoding
            .run(workspace, move || {
                Ok(cleaning().map_err(|refusal| Invalid::new("file", refusal))?)
            })
            .await?;

        let name = self.name_in(workspace, &clean.bytes, clean.extension);
        let store = &self.kernel.store;
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        if let Some(image) = store.image(&name).await? {
            return Ok(UploadedImage {
                image,
                is_new: false,
            });
        }
        let limit = limits::IMAGES_PER_WORKSPACE;
        if store.count_images(workspace).await? >= limit as u64 {
            return Err(Error::LimitReached(Refusal::TooManyImages { limit }));
        }
        let image = Image {
            name,
            workspace,
            id: new_id(),
            created_by: actor.user,
            created_at: hoplet_domain::stored_precision(self.kernel.now()),
            width: clean.width.into(),
            height: clean.height.into(),
            size: clean.bytes.len() as u64,
        };
        transaction.insert_image(&image, clean.bytes).await?;
        transaction.audit(actor, "image.upload", &image.name, json!({}));
        transaction.commit().await?;
        Ok(UploadedImage {
            image,
            is_new: true,
        })
    }

    /// The same file gets the same name, so a retry adds nothing. Without the key, nobody can work a name out.
    fn name_in(&self, workspace: WorkspaceId, content: &[u8], extension: &str) -> ImageName {
        let owned_content = [&workspace.0.to_le_bytes()[..], content].concat();
        let hash = self
            .kernel
            .secrets
            .keyed_hash("hoplet images", &owned_content);
        ImageName::new(
            u128::from_le_bytes(std::array::from_fn(|index| hash[index])),
            extension,
        )
    }

    /// Returns the name of the copy. The transaction must hold the lock on links.
    pub(crate) async fn copy_to(
        &self,
        transaction: &mut Transaction,
        name: &ImageName,
        workspace: WorkspaceId,
    ) -> Result<ImageName> {
        let Some((image, content)) = self.kernel.store.image_with_content(name).await? else {
            return Ok(name.clone());
        };
        let extension = name.as_str().rsplit('.').next().unwrap_or_default();
        let copy = Image {
            name: self.name_in(workspace, &content, extension),
            workspace,
            id: new_id(),
            ..image
        };
        let limit = limits::IMAGES_PER_WORKSPACE;
        if self.kernel.store.count_images(workspace).await? >= limit as u64 {
            return Err(Error::LimitReached(Refusal::TooManyImages { limit }));
        }
        transaction.insert_image(&copy, content).await?;
        Ok(copy.name)
    }

    /// The newest come first.
    pub async fn list(&self, actor: &Actor, page: &PageRequest) -> Result<Paged<Image>> {
        let workspace = actor.may(Permission::ReadLinks)?;
        page.read(
            |window| self.kernel.store.images(workspace, window),
            |image| (image.created_at, image.id),
        )
        .await
    }

    /// `typed` is the image's name or its URL.
    pub async fn delete(&self, actor: &Actor, typed: &str) -> Result<()> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let store = &self.kernel.store;
        let domains = self.kernel.policy().domains.clone();
        let not_found = || Error::NotFound(Refusal::ImageNotFound);
        let name = ImageName::in_url(typed, &domains).ok_or_else(not_found)?;
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        if !self.exists(workspace, &name).await? {
            return Err(not_found());
        }
        // A deleted link can be restored, and must then be whole.
        for deleted in [false, true] {
            let showing = LinkFilter {
                words: vec![name.search_word()],
                deleted,
                ..LinkFilter::all_of(workspace)
            };
            if let Some(link) = store
                .list_links(&showing, Sort::Newest, None, 1)
                .await?
                .pop()
            {
                let url = domains.short_url(&link.name);
                return Err(Error::Conflict(Refusal::ImageInLink { url }));
            }
        }
        if store.qr_style(workspace).await?.logo_url.as_deref() == Some(name.as_str()) {
            return Err(Error::Conflict(Refusal::ImageInQrStyle));
        }
        transaction.delete_image(&name).await?;
        transaction.audit(actor, "image.delete", &name, json!({}));
        transaction.commit().await?;
        self.cache.evict(&name);
        Ok(())
    }

    /// Another workspace's image looks the same as none.
    pub(crate) async fn exists(&self, workspace: WorkspaceId, name: &ImageName) -> Result<bool> {
        let image = self.kernel.store.image(name).await?;
        Ok(image.is_some_and(|image| image.workspace == workspace))
    }

    /// Checks the images that a link gains.
    pub(crate) async fn check_new(
        &self,
        workspace: WorkspaceId,
        before: Option<&LinkOptions>,
        after: &LinkOptions,
    ) -> Result<()> {
        for (field, name) in Vec::from_iter(after.presentation.images()) {
            let is_old = before
                .is_some_and(|before| before.presentation.images().any(|(_, old)| old == name));
            if !is_old && !self.exists(workspace, name).await? {
                return Err(Invalid::new(field, Refusal::NotAnUploadedImage).into());
            }
        }
        Ok(())
    }

    pub(crate) async fn logo(
        &self,
        workspace: WorkspaceId,
        name: &ImageName,
        turns: &Turns,
    ) -> Result<Arc<Logo>> {
        let stored = self.kernel.store.image_with_content(name).await?;
        let (_, content) = stored
            .filter(|(image, _)| image.workspace == workspace)
            .ok_or_else(|| Invalid::new("logoUrl", Refusal::NotAnUploadedImage))?;
        turns
            .run(workspace, move || {
                Logo::new(&content).map(Arc::new).map_err(Error::internal)
            })
            .await
    }
}
