//! How far a job has got, for whichever worker runs it next.

use hoplet_db::{Result, keep_existing};
use sea_query::{ExprTrait, OnConflict};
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
    /// Returns whether it did so, which needs the bookmark to be still at `from`. One that has never been set is there.
    pub async fn move_bookmark<T: Serialize + Sync>(
        &mut self,
        name: &str,
        from: &T,
        to: &T,
    ) -> Result<bool> {
        let keep = keep_existing("name");
        self.connection
            .upsert(
                TABLE,
                vec![[("name", name.into()), ("place", json(from))]],
                Some(keep),
            )
            .await?;
        self.update(
            TABLE,
            [("place", json(to))],
            is("name", name).and(is("place", json(from))),
        )
        .await
    }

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
