//! What the statistics room is made of.

use std::sync::Arc;
use std::time::Duration;

use hoplet_api_types::ClickResponse;

use crate::accounts::Accounts;
use crate::domains::Domains;
use crate::kernel::Kernel;
use crate::links::Links;

#[derive(Clone)]
pub struct StatisticsConfig {
    pub keep_clicks: Duration,
    /// It is given the raw clicks before they go.
    pub archiver: Option<Archiver>,
}

pub struct Statistics {
    pub(super) config: StatisticsConfig,
    pub(super) kernel: Arc<Kernel>,
    pub(super) accounts: Arc<Accounts>,
    pub(super) domains: Arc<Domains>,
    pub(super) links: Arc<Links>,
}

impl Statistics {
    pub(crate) fn new(
        kernel: Arc<Kernel>,
        accounts: Arc<Accounts>,
        domains: Arc<Domains>,
        links: Arc<Links>,
        config: StatisticsConfig,
    ) -> Self {
        Self {
            config,
            kernel,
            accounts,
            domains,
            links,
        }
    }

    pub(crate) fn keep_clicks(&self) -> Duration {
        self.config.keep_clicks
    }
}

/// It keeps clicks under a name, durably, replacing what had that name. It may block.
pub type Archiver = Arc<dyn Fn(&str, Vec<ClickResponse>) -> std::io::Result<()> + Send + Sync>;
