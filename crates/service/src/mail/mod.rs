//! Sending the mails in the outbox, and writing the weekly digest.

mod deliver;
mod digest;
mod jobs;
mod room;
mod smtp;

pub use self::room::Mail;
pub(crate) use self::smtp::Smtp;
pub use self::smtp::SmtpConfig;
