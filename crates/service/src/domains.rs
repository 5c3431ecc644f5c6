//! Which domain a request means.

use hoplet_domain::{DomainId, Invalid, LinkOptions, Name, canonical_host};

use crate::Service;

impl Service {
    /// No name means the default domain.
    pub(crate) fn find_domain(&self, typed: Option<&str>) -> Result<DomainId, Invalid> {
        let default = self.public_url().host();
        match typed {
            Some(typed) if canonical_host(typed).as_deref() != Some(default) => Err(Invalid::new(
                "domain",
                format!("{typed:?} is not a domain here; the default is {default}"),
            )),
            _ => Ok(DomainId::DEFAULT),
        }
    }

    pub(crate) fn refuse_loop(&self, name: &Name, options: &LinkOptions) -> Result<(), Invalid> {
        match options.destinations().find(|(_, url)| self.public_url().leads_to(url, name)) {
            Some((field, _)) => Err(Invalid::new(field, "is this link's own short URL, so it would loop")),
            None => Ok(()),
        }
    }
}
