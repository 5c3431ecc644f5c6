//! Uploaded images.

use hoplet_db::{Result, Row, keep_existing};
use hoplet_domain::{ImageName, UserId, WorkspaceId};
use jiff::Timestamp;
use sea_query::SelectStatement;

use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{PageWindow, Store, Writer};

const TABLE: &str = "images";

#[derive(Clone, Debug)]
pub struct Image {
    pub name: ImageName,
    pub workspace: WorkspaceId,
    /// It orders the images of one moment in a list.
    pub id: i64,
    pub created_by: UserId,
    pub created_at: Timestamp,
    pub width: u64,
    pub height: u64,
    /// The size is in bytes.
    pub size: u64,
}

impl Store {
    pub async fn image(&self, name: &ImageName) -> Result<Option<Image>> {
        self.one(select_images().and_where(is("name", name.as_str())), read)
            .await
    }

    pub async fn image_with_content(&self, name: &ImageName) -> Result<Option<(Image, Vec<u8>)>> {
        let mut query = select_images();
        query.column("content").and_where(is("name", name.as_str()));
        self.one(&query, |row| Ok((read(row)?, row.get("content")?)))
            .await
    }

    pub async fn images(&self, workspace: WorkspaceId, window: PageWindow) -> Result<Vec<Image>> {
        self.newest(
            select_images().and_where(is("workspace_id", workspace.0)),
            window,
            read,
        )
        .await
    }

    pub async fn count_images(&self, workspace: WorkspaceId) -> Result<u64> {
        self.count(TABLE, is("workspace_id", workspace.0)).await
    }
}

impl Writer {
    /// One with the same name has the same content, and stays.
    pub async fn insert_image(&mut self, image: &Image, content: Vec<u8>) -> Result<()> {
        let row = [
            ("name", image.name.as_str().into()),
            ("workspace_id", image.workspace.0.into()),
            ("id", image.id.into()),
            ("created_by", image.created_by.0.into()),
            ("created_at", time(image.created_at)),
            ("width", (image.width as i64).into()),
            ("height", (image.height as i64).into()),
            ("size", (image.size as i64).into()),
            ("content", content.into()),
        ];
        self.connection
            .upsert(TABLE, vec![row], Some(keep_existing("name")))
            .await
    }

    pub async fn delete_image(&mut self, name: &ImageName) -> Result<()> {
        self.delete(TABLE, is("name", name.as_str())).await?;
        Ok(())
    }
}

fn select_images() -> SelectStatement {
    select(
        TABLE,
        &[
            "name",
            "workspace_id",
            "id",
            "created_by",
            "created_at",
            "width",
            "height",
            "size",
        ],
    )
}

fn read(row: &Row) -> Result<Image> {
    Ok(Image {
        name: ImageName::parse(row.get("name")?)
            .ok_or_else(|| hoplet_db::Error::unreadable("an image's name"))?,
        workspace: WorkspaceId(row.get("workspace_id")?),
        id: row.get("id")?,
        created_by: UserId(row.get("created_by")?),
        created_at: row.time("created_at")?,
        width: row.count("width")?,
        height: row.count("height")?,
        size: row.count("size")?,
    })
}
