//! What the domains room is made of.

use std::sync::Arc;

use crate::kernel::Kernel;

pub struct Domains {
    pub(super) kernel: Arc<Kernel>,
}

impl Domains {
    pub(crate) fn new(kernel: Arc<Kernel>) -> Self {
        Self { kernel }
    }
}
