//! What links have brought: conversions, their way into reports, experiments and Stripe.

mod attribution;
mod click_tasks;
mod committer;
mod erasure;
mod experiments;
mod jobs;
mod listing;
mod named;
mod recording;
mod reporting;
mod room;
mod stripe;

pub use self::attribution::{Recorded, Unattributed};
pub use self::experiments::{Experiment, VariantResult};
pub use self::listing::{ConversionReader, ConversionSearch, EventUse};
pub use self::named::NamedConversion;
pub use self::recording::RetryKey;
pub use self::room::{Conversions, ConversionsConfig};
pub use self::stripe::StripeStatus;
