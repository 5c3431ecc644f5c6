//! Users and how they prove who they are, workspaces and who belongs to them.

mod admission;
mod credentials;
mod invitations;
mod keys;
mod oidc;
mod passwords;
mod sessions;
mod set_up;
mod tokens;
mod users;
mod workspaces;

pub use self::admission::AllowedPeople;
pub(crate) use self::credentials::Credentials;
pub use self::invitations::InvitationOffer;
pub use self::keys::{KeyDraft, NewKey};
pub(crate) use self::oidc::Oidc;
pub use self::oidc::{OidcAttempt, OidcConfig};
pub(crate) use self::passwords::{Hashers, has_usual_costs};
pub use self::sessions::{Session, SignUp};
pub(crate) use self::tokens::{Token, hash_of};
pub use self::users::{Account, UserChanges};
pub(crate) use self::users::{label, refuse_lockout, unverified_address};
pub use self::workspaces::Identity;

/// Random, so that no id tells how many there are.
pub(crate) fn new_id() -> i64 {
    rand::random_range(2..i64::MAX)
}
