//! The addresses of the pages that take a token.

use hoplet_domain::PublicUrl;

pub fn set_up_url(site: &PublicUrl, token: &str) -> String {
    format!("{site}/-/set-up?token={token}")
}

pub fn invitation_url(site: &PublicUrl, token: &str) -> String {
    format!("{site}/-/invitation?token={token}")
}

pub fn reset_url(site: &PublicUrl, token: &str) -> String {
    format!("{site}/-/reset?token={token}")
}

pub fn confirmation_url(site: &PublicUrl, token: &str) -> String {
    format!("{site}/-/confirm?token={token}")
}
