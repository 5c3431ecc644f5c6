//! Which parts of the work a node does.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roles {
    pub redirect: bool,
    pub api: bool,
    pub worker: bool,
}

impl Roles {
    pub const ALL: Self = Self {
        redirect: true,
        api: true,
        worker: true,
    };

    /// A node that only redirects needs no right to change the links' database.
    pub fn writes(self) -> bool {
        self.api || self.worker
    }
}

/// A comma-separated list.
impl FromStr for Roles {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut roles = Self {
            redirect: false,
            api: false,
            worker: false,
        };
        for name in list.split(',').map(str::trim) {
            match name {
                "all" => roles = Self::ALL,
                "redirect" => roles.redirect = true,
                "api" => roles.api = true,
                "worker" => roles.worker = true,
                _ => return Err(format!("'{name}' is not all, redirect, api or worker")),
            }
        }
        Ok(roles)
    }
}
