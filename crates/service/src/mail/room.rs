//! What the mail room is made of.

use std::sync::Arc;

use super::smtp::{Smtp, SmtpConfig};
use crate::accounts::Accounts;
use crate::kernel::{Kernel, Result};
use crate::statistics::Statistics;

pub struct Mail {
    pub(super) kernel: Arc<Kernel>,
    pub(super) accounts: Arc<Accounts>,
    pub(super) statistics: Arc<Statistics>,
    pub(super) smtp: Option<Arc<Smtp>>,
}

impl Mail {
    pub(crate) fn new(
        kernel: Arc<Kernel>,
        accounts: Arc<Accounts>,
        statistics: Arc<Statistics>,
        config: Option<SmtpConfig>,
    ) -> Result<Self> {
        let smtp = config.map(|config| Smtp::new(&config, kernel.public_url()));
        Ok(Self {
            smtp: smtp.transpose()?.map(Arc::new),
            kernel,
            accounts,
            statistics,
        })
    }
}
