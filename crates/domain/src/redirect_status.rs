//! The HTTP status with which a link redirects.

use serde::{Deserialize, Serialize};

use crate::{Invalid, Refusal};

/// It is 301, 302, 307 or 308.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RedirectStatus(u16);

impl RedirectStatus {
    pub fn parse(status: i64) -> Result<Self, Invalid> {
        match status {
            301 | 302 | 307 | 308 => Ok(Self(status as u16)),
            _ => Err(Invalid::new(
                "redirectStatus",
                Refusal::UnknownRedirectStatus { given: status },
            )),
        }
    }

    pub fn get(self) -> u16 {
        self.0
    }
}

impl Default for RedirectStatus {
    fn default() -> Self {
        Self(302)
    }
}
