//! What the handover room is made of.

use std::sync::Arc;

use hoplet_domain::limits;
use hoplet_store::Store;

use crate::accounts::Accounts;
use crate::conversions::Conversions;
use crate::images::Images;
use crate::kernel::Kernel;
use crate::links::Links;

pub struct Handover {
    pub(super) kernel: Arc<Kernel>,
    pub(super) accounts: Arc<Accounts>,
    pub(super) images: Arc<Images>,
    pub(super) links: Arc<Links>,
    pub(super) conversions: Arc<Conversions>,
    /// Its statements may read whole tables.
    pub(super) background: Store,
}

impl Handover {
    pub(crate) fn new(
        kernel: Arc<Kernel>,
        accounts: Arc<Accounts>,
        images: Arc<Images>,
        links: Arc<Links>,
        conversions: Arc<Conversions>,
    ) -> Self {
        Self {
            background: kernel.store.lane(2, limits::MIGRATION_TIMEOUT),
            kernel,
            accounts,
            images,
            links,
            conversions,
        }
    }
}
