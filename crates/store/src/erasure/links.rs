//! A link's text outside its own row.

use hoplet_db::Result;
use hoplet_domain::{DeliveryId, LinkId, Name, WorkspaceId};
use sea_query::{Cond, Expr, ExprTrait, Value};

use crate::columns::{Columns, is, sparse_json};
use crate::links::row::read_name;
use crate::statements::select;
use crate::{NamedDestination, Store, Writer, audit};

/// An entry of the audit log that has details about some link.
pub struct AuditedChange {
    pub subject: String,
    key: [i64; 2],
}

impl Store {
    /// Lists every name that the link has ever had.
    pub async fn all_names_of(&self, link: LinkId) -> Result<Vec<Name>> {
        let mut query = select("links", &["domain_id", "code", "any_case"]);
        self.all(query.and_where(is("id", link.0)), read_name).await
    }

    /// It searches all workspaces, as the link may have been in others.
    pub async fn audited_changes_with(
        &self,
        subject_parts: &[String],
    ) -> Result<Vec<AuditedChange>> {
        let mut query = select(audit::TABLE, &["created_at", "id", "subject"]);
        query
            .cond_where(self.contains_any("subject", subject_parts))
            .and_where(Expr::col("action").like("link.%"))
            .and_where(Expr::col("details").ne("{}"));
        self.all(&query, |row| {
            Ok(AuditedChange {
                subject: row.get("subject")?,
                key: [row.get("created_at")?, row.get("id")?],
            })
        })
        .await
    }

    pub async fn deliveries_with(&self, texts: &[String]) -> Result<Vec<DeliveryId>> {
        let mut query = select("deliveries", &["id"]);
        query.cond_where(self.contains_any("body", texts));
        self.all(&query, |row| row.get("id").map(DeliveryId)).await
    }

    pub async fn delivery_body(&self, id: DeliveryId) -> Result<Option<String>> {
        let mut query = select("deliveries", &["body"]);
        self.one(query.and_where(is("id", id.0)), |row| row.get("body"))
            .await
    }

    fn contains_any(&self, column: &'static str, texts: &[String]) -> Cond {
        let dialect = self.database.dialect();
        texts.iter().fold(Cond::any(), |any, text| {
            any.add(dialect.contains(column, text.as_str()))
        })
    }
}

impl Writer {
    /// The entry goes on saying who did what, and when.
    pub async fn erase_audit_details(&mut self, change: &AuditedChange) -> Result<()> {
        let [created_at, id] = change.key;
        let is_meant = is("created_at", created_at).and(is("id", id));
        self.update(audit::TABLE, [("details", "{}".into())], is_meant)
            .await?;
        Ok(())
    }

    /// Without a body, the delivery is deleted.
    pub async fn replace_delivery_body(
        &mut self,
        id: DeliveryId,
        body: Option<String>,
    ) -> Result<()> {
        match body {
            Some(body) => {
                self.update("deliveries", [("body", body.into())], is("id", id.0))
                    .await?
            }
            None => self.delete("deliveries", is("id", id.0)).await?,
        };
        Ok(())
    }

    /// A report stays for the administrators, without the destinations and the visitor's words.
    pub async fn erase_mentions_of_link(
        &mut self,
        workspace: WorkspaceId,
        link: LinkId,
    ) -> Result<()> {
        let is_of_link = || is("link_id", link.0);
        self.delete("shares", is("workspace_id", workspace.0).and(is_of_link()))
            .await?;
        self.delete("inspections", is_of_link()).await?;
        let emptied = [
            ("url", "".into()),
            ("other_destinations", Value::String(None)),
            ("details", Value::String(None)),
        ];
        self.update("reports", emptied, is_of_link()).await?;
        self.erase_from_reported_pages(link).await
    }

    async fn erase_from_reported_pages(&mut self, link: LinkId) -> Result<()> {
        const COLUMN: &str = "other_destinations";
        let may_name_it = self
            .connection
            .dialect()
            .contains(COLUMN, link.0.to_string());
        let mut query = select("reports", &["id", COLUMN]);
        for row in self
            .connection
            .fetch_all(query.and_where(may_name_it))
            .await?
        {
            let mut destinations: Vec<NamedDestination> = row.json(COLUMN)?.unwrap_or_default();
            destinations.retain(|destination| destination.target != Some(link));
            let is_meant = is("id", row.get::<i64>("id")?);
            self.update("reports", [(COLUMN, sparse_json(&destinations))], is_meant)
                .await?;
        }
        Ok(())
    }
}
