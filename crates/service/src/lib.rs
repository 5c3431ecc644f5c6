//! The use cases. The API, the dashboard and the command line all call these, so each rule exists
//! once.
//!
//! Each folder is a room: a struct with private fields, its own settings and its own jobs. A room
//! imports only those before it in [`App`]. A [`Node`] adds what only a server does.

mod abuse;
mod accounts;
mod app;
mod campaigns;
mod certificates;
mod conversions;
mod doctor;
mod domains;
mod erasure;
mod handover;
mod images;
mod kernel;
mod links;
mod mail;
mod node;
mod node_jobs;
mod operations;
mod statistics;
mod transfer;
mod webhooks;

pub use hoplet_analytics::{
    Breakdown, BreakdownRow, Bucket, ConversionStats, Describer, Interval, KafkaConfig,
    Measurement, Period, QueryError, RangeRequest, RowValue, Stats, UpgradeProgress, Visitor,
};
pub use hoplet_db::{Location, remove_abandoned_files, unfinished_file_in};
pub use hoplet_formats::{
    Column, ExportFormat, LinkExportFormat, NginxMap, PreviewColumn, ReadOptions, StaticAddress,
    StaticSite, spreadsheet_text,
};
pub use hoplet_redirect::{
    Allowance, BUTTON_PARAMETER, Clock, Gate, GateKind, PolicyConfig, RateLimits, RedisAddress,
    ResolverConfig, ShownCard, ShownPage, Verdict, Visit, requester_of,
};
pub use hoplet_store::{
    ApiKey, Block, BlockKind, BulkAction, BulkCounts, BulkEdit, Delivery, DisabledBecause, Image,
    Invitation, LinkOrder, LinkTotals, ListFilter, NamedDestination, Quota, QuotaKind,
    ReportReason, ReportStatus, Share, StripeEventNote, Tag, TagSet, Webhook, WebhookEvent,
};

pub use self::abuse::*;
pub use self::accounts::*;
pub use self::app::{App, Config};
pub use self::campaigns::*;
pub use self::certificates::*;
pub use self::conversions::*;
pub use self::doctor::{Finding, examine};
pub use self::domains::*;
pub use self::erasure::*;
pub use self::handover::*;
pub use self::images::*;
pub use self::kernel::*;
pub use self::links::*;
pub use self::mail::*;
pub use self::node::{Node, NodeConfig, PipelineConfig};
pub use self::operations::*;
pub use self::statistics::*;
pub use self::transfer::*;
pub use self::webhooks::*;
