//! How far a job has got, for whichever worker runs it next.

use hoplet_db::Result;
use sea_query::OnConflict;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::columns::{Columns, is, json};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "bookmarks";

impl Store {
    pub async fn bookmark<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let place = self
            .one(
                select(TABLE, &["place"]).and_where(is("name", name)),
                |row| row.json("place"),
            )
            .await?;
        Ok(place.flatten().unwrap_or_default())
    }
}

impl Writer {
    pub async fn set_bookmark(
        &mut self,
        name: &str,
        place: &(impl Serialize + Sync),
    ) -> Result<()> {
        let replace = OnConflict::column("name").update_column("place").to_owned();
        self.connection
            .upsert(
                TABLE,
                vec![[("name", name.into()), ("place", json(place))]],
                Some(replace),
            )
            .await
    }
}
