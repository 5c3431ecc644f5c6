//! The commands for keys, users, workspaces and quotas.

use clap::Subcommand;
use clap::builder::BoolishValueParser;

use super::PageArgs;

#[derive(Subcommand)]
pub(crate) enum KeyCommand {
    /// Make an API key and print it; it cannot be shown again
    Create {
        /// What the key is for
        #[arg(long)]
        name: String,
        /// links:read, links:write, stats:read, conversions:write, workspace:read, workspace:write, webhooks, metrics or admin;
        /// repeat it for more [default: all the user's rights]
        #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',')]
        scopes: Vec<String>,
        /// How many links it may make in a calendar month
        #[arg(long, value_name = "LINKS_PER_MONTH")]
        quota: Option<i64>,
        /// A time (2030-01-31T12:00:00Z), the start of a day in UTC (2030-01-31) or a duration (90d)
        #[arg(long, value_name = "WHEN")]
        expires: Option<String>,

        /// Let it belong to the workspace: it acts as an editor, and works on when you leave
        #[arg(long)]
        for_workspace: bool,
    },
    /// List the workspace's keys
    List,
    /// End a key, within a second on every node
    Revoke { id: i64 },

    /// Take back what a key has done to links; what others have changed since stays
    Undo {
        id: i64,

        /// A time (2030-01-31T12:00:00Z), the start of a day in UTC (2030-01-31) or how long ago (2h)
        #[arg(long, value_name = "WHEN")]
        since: String,

        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum UserCommand {
    /// Make a user, with a workspace of their own and no password
    Create {
        email: String,
        /// Make them an administrator of the installation
        #[arg(long)]
        admin: bool,
    },
    /// List users, newest first
    List(PageArgs),
    /// Print a link with which the user sets a password, once and within a day
    Reset { email: String },
    /// Remove the second factor of a user who has lost it, and end their sessions
    ResetTwoFactor { email: String },
    /// Delete a user and erase their address; their links go on working
    Delete {
        email: String,
        /// The user who gets what they own [default: you]
        #[arg(long, value_name = "EMAIL")]
        hand_over_to: Option<String>,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Change what a user may do
    Edit {
        email: String,
        /// They administer the installation
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        admin: Option<bool>,
        /// Their links show no interstitial
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        trusted: Option<bool>,
        /// Their keys and sessions are refused; their links still work
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        disabled: Option<bool>,
        /// You vouch that the address is theirs, so they may open the private links that name it
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        verified: Option<bool>,
        /// They must have a second factor to sign in with a password
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        must_use_two_factor: Option<bool>,
    },
}

#[derive(Subcommand)]
pub(crate) enum WorkspaceCommand {
    /// Make a shared workspace and print its id
    Create { name: String },
    /// List the user's workspaces
    List {
        /// List every workspace of the installation, newest first
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        page: PageArgs,
    },
    /// List the members
    Members,
    /// Add a user as a member, or change their role
    Add {
        email: String,
        /// owner, editor or viewer
        #[arg(id = "as", long = "as", value_name = "ROLE")]
        role: String,
    },
    /// Remove a member, and their keys for the workspace
    Remove {
        email: String,
        /// The member who gets their links, shares and webhooks [default: shares and webhooks stop]
        #[arg(long, value_name = "EMAIL")]
        hand_over_to: Option<String>,
    },
    /// Delete a workspace that has no live link, with its keys, logs and statistics
    Delete {
        /// Its name or id [default: the one in --workspace]
        name: Option<String>,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Print a link that lets one person in, within 7 days
    Invite {
        /// owner, editor or viewer
        #[arg(id = "as", long = "as", value_name = "ROLE")]
        role: String,
        /// Only for this address
        #[arg(long)]
        email: Option<String>,
    },
}

#[derive(Subcommand)]
pub(crate) enum QuotaCommand {
    /// Limit the new links in a calendar month, however they are made
    Set {
        /// user or workspace
        kind: String,
        /// A user's address, or a workspace's name or id
        target: String,
        links_per_month: i64,
    },
    /// List quotas, newest first
    List(PageArgs),
    /// Remove a quota
    Remove { kind: String, target: String },
}
