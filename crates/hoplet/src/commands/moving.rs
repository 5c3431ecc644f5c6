//! `migrate`, `copy` and `move-clicks`.

use anyhow::{Context as _, Result};
use hoplet_service::Location;
use serde_json::json;

use super::context::Context;
use super::output::show_passing;
use crate::settings::parse;

impl Context<'_> {
    pub(super) async fn migrate(&self, distribute: bool) -> Result<()> {
        self.app.operations.migrate_clickhouse().await?;
        if distribute {
            self.app.operations.distribute(self.actor).await?;
        }
        self.show(
            &json!({}),
            if distribute {
                "The database is up to date, and its links are sharded."
            } else {
                "The database is up to date."
            },
        )
    }

    pub(super) async fn copy(&self, url: &str) -> Result<()> {
        let target: Location = parse("--to", url)?;
        let progress = |table: &str, rows, is_compared| {
            if is_compared {
                eprintln!("{table}: {rows} rows, compared and equal")
            } else {
                show_passing(format!("{table}: {rows} rows"))
            }
        };
        self.app
            .operations
            .copy_to(self.actor, &target, &progress)
            .await
            .with_context(|| format!("cannot copy to {target}"))?;
        self.show(&json!({}), format!("Everything is in {target}. Set HOPLET_DATABASE_URL to it, and keep the data folder for its spool."))
    }

    pub(super) async fn move_clicks(&self) -> Result<()> {
        let moved = self
            .app
            .operations
            .move_clicks(self.actor, |clicks| {
                show_passing(format!("{clicks} clicks"))
            })
            .await?;
        self.show(
            &json!({"clicks": moved}),
            format!("Moved {moved} clicks to ClickHouse."),
        )
    }
}
