//! The certificates that ACME has issued, and the state of each host's orders.

use hoplet_db::{Result, Row, keep_existing};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Value};
use serde::{Deserialize, Serialize};

use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "certificates";

/// The chain and the key are PEM.
#[derive(Clone, Serialize, Deserialize)]
pub struct IssuedCertificate {
    pub host: String,
    pub revision: i64,
    pub chain: String,
    pub private_key: String,
}

/// How the last order for a host went, and when the next is due.
#[derive(Clone)]
pub struct CertificateOrder {
    pub host: String,
    /// The ACME directory that was asked last.
    pub directory: String,
    /// This and the next are `None` until there is a certificate.
    pub revision: Option<i64>,
    pub expires_at: Option<Timestamp>,
    pub due_at: Timestamp,
    pub attempted_at: Timestamp,
    /// Consecutive failed orders.
    pub failures: u64,
    /// Those of them that the authority has refused, and counts against its limits.
    pub refusals: u64,
    pub last_error: Option<String>,
}

impl Store {
    pub async fn certificate_orders(&self) -> Result<Vec<CertificateOrder>> {
        let mut query = select(TABLE, &["host", "directory", "revision", "expires_at"]);
        query.columns([
            "due_at",
            "attempted_at",
            "failures",
            "refusals",
            "last_error",
        ]);
        self.all(&query, read_order).await
    }

    pub async fn issued_certificates(&self, hosts: &[&str]) -> Result<Vec<IssuedCertificate>> {
        let mut query = select(
            TABLE,
            &["host", "revision", "certificate_chain", "private_key"],
        );
        query
            .and_where(Expr::col("host").is_in(hosts.iter().copied()))
            .and_where(Expr::col("revision").is_not_null());
        self.all(&query, |row| {
            Ok(IssuedCertificate {
                host: row.get("host")?,
                revision: row.get("revision")?,
                chain: row.get("certificate_chain")?,
                private_key: row.get("private_key")?,
            })
        })
        .await
    }

    pub async fn challenge_answer(&self, token: &str) -> Result<Option<String>> {
        let mut query = select(TABLE, &["challenge_answer"]);
        query.and_where(is("challenge_token", token));
        self.one(&query, |row| row.get("challenge_answer")).await
    }
}

impl Writer {
    /// Puts the next order off until `until`. It returns false if another worker has done so since `seen` was read.
    pub async fn claim_certificate_order(
        &mut self,
        seen: &CertificateOrder,
        directory: &str,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<bool> {
        let row = [
            ("host", seen.host.as_str().into()),
            ("directory", directory.into()),
            ("due_at", time(seen.due_at)),
            ("attempted_at", time(now)),
            ("failures", 0i64.into()),
            ("refusals", 0i64.into()),
        ];
        self.connection
            .upsert(TABLE, vec![row], Some(keep_existing("host")))
            .await?;
        let claim = [
            ("directory", directory.into()),
            ("due_at", time(until)),
            ("attempted_at", time(now)),
        ];
        let is_unchanged = is("host", seen.host.as_str()).and(is("due_at", time(seen.due_at)));
        self.update(TABLE, claim, is_unchanged).await
    }

    pub async fn set_challenge(&mut self, host: &str, token: &str, answer: &str) -> Result<()> {
        let challenge = [
            ("challenge_token", token.into()),
            ("challenge_answer", answer.into()),
        ];
        self.update(TABLE, challenge, is("host", host)).await?;
        Ok(())
    }

    /// Nodes look for new certificates whenever the policy changes.
    pub async fn store_certificate(
        &mut self,
        certificate: &IssuedCertificate,
        expires_at: Timestamp,
    ) -> Result<()> {
        self.invalidations.policy = true;
        let values = [
            ("revision", certificate.revision.into()),
            ("certificate_chain", certificate.chain.as_str().into()),
            ("private_key", certificate.private_key.as_str().into()),
            ("expires_at", time(expires_at)),
        ];
        self.update(TABLE, values, is("host", certificate.host.as_str()))
            .await?;
        Ok(())
    }

    /// It also ends the order's challenge.
    pub async fn schedule_certificate_order(&mut self, order: &CertificateOrder) -> Result<()> {
        let values = [
            ("due_at", time(order.due_at)),
            ("failures", (order.failures as i64).into()),
            ("refusals", (order.refusals as i64).into()),
            ("last_error", order.last_error.clone().into()),
            ("challenge_token", Value::String(None)),
            ("challenge_answer", Value::String(None)),
        ];
        self.update(TABLE, values, is("host", order.host.as_str()))
            .await?;
        Ok(())
    }

    /// The change of policy wakes the worker.
    pub async fn advance_certificate_order(&mut self, host: &str, due_at: Timestamp) -> Result<()> {
        self.invalidations.policy = true;
        let is_later = is("host", host).and(Expr::col("due_at").gt(time(due_at)));
        self.update(TABLE, [("due_at", time(due_at))], is_later)
            .await?;
        Ok(())
    }

    pub async fn delete_certificate(&mut self, host: &str) -> Result<()> {
        self.delete(TABLE, is("host", host)).await?;
        Ok(())
    }
}

fn read_order(row: &Row) -> Result<CertificateOrder> {
    Ok(CertificateOrder {
        host: row.get("host")?,
        directory: row.get("directory")?,
        revision: row.get("revision")?,
        expires_at: row.optional_time("expires_at")?,
        due_at: row.time("due_at")?,
        attempted_at: row.time("attempted_at")?,
        failures: row.count("failures")?,
        refusals: row.count("refusals")?,
        last_error: row.get("last_error")?,
    })
}
