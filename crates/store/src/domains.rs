//! Domains.

use hoplet_db::{Error, Result, Row};
use hoplet_domain::{Domain, DomainId, Domains, PublicUrl};
use sea_query::OnConflict;
use serde_json::json;

use crate::columns::{Columns, flag, sparse_json, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "domains";

impl Store {
    /// `public_url` is the default domain's.
    pub async fn domains(&self, public_url: &PublicUrl) -> Result<Domains> {
        Domains::from_rows(self.domain_rows(public_url).await?, public_url)
            .ok_or_else(|| Error::unreadable("no default domain"))
    }

    /// The list has the removed domains too.
    pub async fn domain_rows(&self, public_url: &PublicUrl) -> Result<Vec<Domain>> {
        let query = select(
            TABLE,
            &[
                "id",
                "url",
                "workspaces",
                "interstitial",
                "site",
                "created_at",
                "is_removed",
            ],
        );
        let rows = self.database.fetch_all(&query).await?;
        rows.iter().map(|row| read(row, public_url)).collect()
    }
}

impl Writer {
    /// Adds the domain, or replaces the one with its id. No other may have its host.
    pub async fn put_domain(&mut self, domain: &Domain) -> Result<()> {
        self.invalidations.policy = true;
        let is_default = domain.id == DomainId::DEFAULT;
        let row = [
            ("id", domain.id.0.into()),
            (
                "host",
                if is_default { "" } else { domain.url.host() }.into(),
            ),
            (
                "url",
                if is_default {
                    String::new()
                } else {
                    domain.url.to_string()
                }
                .into(),
            ),
            (
                "workspaces",
                domain
                    .workspaces
                    .as_ref()
                    .map(|ids| json!(ids).to_string())
                    .into(),
            ),
            ("interstitial", flag(domain.interstitial)),
            ("site", sparse_json(&domain.site)),
            ("created_at", time(domain.created_at)),
            ("is_removed", flag(domain.is_removed)),
        ];
        let replace = OnConflict::column("id")
            .update_columns(["url", "workspaces", "interstitial", "site", "is_removed"])
            .to_owned();
        self.connection
            .upsert(TABLE, vec![row], Some(replace))
            .await
    }
}

fn read(row: &Row, public_url: &PublicUrl) -> Result<Domain> {
    let id = DomainId(row.get("id")?);
    Ok(Domain {
        id,
        url: if id == DomainId::DEFAULT {
            public_url.clone()
        } else {
            row.parsed("url")?
        },
        workspaces: row.json("workspaces")?,
        site: row.json("site")?.unwrap_or_default(),
        interstitial: row.flag("interstitial")?,
        created_at: row.time("created_at")?,
        is_removed: row.flag("is_removed")?,
    })
}
