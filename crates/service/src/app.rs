//! The rooms, built on one another.

use std::sync::Arc;

use arc_swap::Guard;
use hoplet_domain::{Policy, PublicUrl};
use jiff::Timestamp;

use crate::abuse::{Abuse, AbuseConfig};
use crate::accounts::{Accounts, AccountsConfig};
use crate::campaigns::Campaigns;
use crate::certificates::{CertificateSource, Certificates};
use crate::conversions::{Conversions, ConversionsConfig};
use crate::domains::Domains;
use crate::erasure::Erasure;
use crate::handover::Handover;
use crate::images::Images;
use crate::kernel::{Kernel, KernelConfig, Result};
use crate::links::{Links, LinksConfig};
use crate::mail::{Mail, SmtpConfig};
use crate::operations::{Operations, OperationsConfig};
use crate::statistics::{Statistics, StatisticsConfig};
use crate::transfer::{Transfer, TransferConfig};
use crate::webhooks::Webhooks;

/// It has no defaults of its own. They stand once, in the binary's settings.
#[derive(Clone)]
pub struct Config {
    pub kernel: KernelConfig,
    pub accounts: AccountsConfig,
    pub abuse: AbuseConfig,
    pub certificates: Option<CertificateSource>,
    pub links: LinksConfig,
    pub statistics: StatisticsConfig,
    pub conversions: ConversionsConfig,
    pub transfer: TransferConfig,
    pub smtp: Option<SmtpConfig>,
    pub operations: OperationsConfig,
}

/// What any process can do with the database.
pub struct App {
    pub kernel: Arc<Kernel>,
    pub accounts: Arc<Accounts>,
    pub abuse: Arc<Abuse>,
    pub domains: Arc<Domains>,
    pub certificates: Arc<Certificates>,
    pub images: Arc<Images>,
    pub links: Arc<Links>,
    pub campaigns: Arc<Campaigns>,
    pub statistics: Arc<Statistics>,
    pub conversions: Arc<Conversions>,
    pub transfer: Arc<Transfer>,
    pub handover: Arc<Handover>,
    pub erasure: Arc<Erasure>,
    pub webhooks: Arc<Webhooks>,
    pub mail: Arc<Mail>,
    pub operations: Arc<Operations>,
}

impl App {
    /// Connects and, if it may, migrates.
    pub async fn open(config: Config) -> Result<Self> {
        let kernel = Arc::new(Kernel::open(config.kernel).await?);
        let accounts = Arc::new(Accounts::new(kernel.clone(), config.accounts)?);
        let abuse = Arc::new(Abuse::open(kernel.clone(), accounts.clone(), config.abuse).await?);
        let domains = Arc::new(Domains::new(kernel.clone()));
        let certificates = Arc::new(Certificates::new(kernel.clone(), config.certificates));
        let images = Arc::new(Images::new(kernel.clone()));
        let links = Arc::new(Links::new(
            kernel.clone(),
            accounts.clone(),
            abuse.clone(),
            domains.clone(),
            images.clone(),
            config.links,
        ));
        let campaigns = Arc::new(Campaigns::new(kernel.clone(), links.clone()));
        let statistics = Arc::new(Statistics::new(
            kernel.clone(),
            accounts.clone(),
            domains.clone(),
            links.clone(),
            config.statistics,
        ));
        let conversions = Arc::new(Conversions::new(
            kernel.clone(),
            links.clone(),
            statistics.clone(),
            config.conversions,
        ));
        let transfer = Arc::new(Transfer::new(
            kernel.clone(),
            abuse.clone(),
            domains.clone(),
            images.clone(),
            links.clone(),
            config.transfer,
        ));
        let handover = Arc::new(Handover::new(
            kernel.clone(),
            accounts.clone(),
            images.clone(),
            links.clone(),
            conversions.clone(),
        ));
        let erasure = Arc::new(Erasure::new(
            kernel.clone(),
            accounts.clone(),
            links.clone(),
            conversions.clone(),
            handover.clone(),
        ));
        let mail = Arc::new(Mail::new(
            kernel.clone(),
            accounts.clone(),
            statistics.clone(),
            config.smtp,
        )?);
        let webhooks = Arc::new(Webhooks::new(
            kernel.clone(),
            accounts.clone(),
            statistics.clone(),
        ));
        let operations = Arc::new(Operations::new(
            kernel.clone(),
            domains.clone(),
            links.clone(),
            config.operations,
        ));
        Ok(Self {
            kernel,
            accounts,
            abuse,
            domains,
            certificates,
            images,
            links,
            campaigns,
            statistics,
            conversions,
            transfer,
            handover,
            erasure,
            webhooks,
            mail,
            operations,
        })
    }

    /// Returns the domains and blocks as they are now. Clone the `Arc` to keep it for longer than a
    /// request.
    pub fn policy(&self) -> Guard<Arc<Policy>> {
        self.kernel.policy()
    }

    pub fn public_url(&self) -> &PublicUrl {
        self.kernel.public_url()
    }

    pub fn now(&self) -> Timestamp {
        self.kernel.now()
    }

    pub async fn close(&self) {
        self.kernel.close().await;
    }
}
