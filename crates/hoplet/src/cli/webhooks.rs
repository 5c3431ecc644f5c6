//! The commands for webhooks.

use clap::Subcommand;
use clap::builder::BoolishValueParser;

use super::PageArgs;

#[derive(Subcommand)]
pub(crate) enum WebhookCommand {
    /// Add a webhook and print its secret
    Add {
        url: String,
        /// Comma-separated, such as link.broken,clicks.recorded [default: all about links]
        #[arg(long, value_delimiter = ',')]
        events: Option<Vec<String>>,
    },
    /// List the webhooks
    List,
    /// Change a webhook
    Edit {
        id: i64,
        #[arg(long)]
        url: Option<String>,
        /// Comma-separated
        #[arg(long, value_delimiter = ',')]
        events: Option<Vec<String>>,
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        enabled: Option<bool>,
    },
    /// Print a new secret; the old one also signs for another 24 hours
    RotateSecret { id: i64 },
    /// Delete a webhook
    Remove { id: i64 },
    /// List a webhook's deliveries, newest first
    Deliveries {
        id: i64,
        #[command(flatten)]
        page: PageArgs,
    },
    /// Have a worker send a delivery again
    Replay { id: i64, delivery: i64 },
}
