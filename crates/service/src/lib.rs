//! The use cases: create, edit, list, resolve through the caches, authorise, and the upkeep jobs.
//!
//! The API and the command line call the same functions here, so each rule exists once. [`Service`]
//! is what any process can do with the database. A [`Node`] adds what only a server does.

mod access;
mod accounts;
mod aliases;
mod allowance;
mod audit;
mod backup;
mod blocks;
mod clicks;
mod clock;
mod counted_lists;
mod create;
mod databases;
mod doctor;
mod domain_removal;
mod domains;
mod edit;
mod engagement;
mod error;
mod explain;
mod export;
mod fetcher;
mod forms;
mod health;
mod history;
mod import;
mod inspect;
mod links;
mod listing;
mod memory;
mod moving;
mod node;
mod outbound;
mod paging;
mod qr;
mod rates;
mod redis;
mod reports;
mod resolve;
mod roles;
mod screening;
mod service;
mod stats;
mod tags;
mod upkeep;

mod webhooks;

pub use access::Actor;
pub use accounts::{
    Account, AllowedPeople, Identity, InvitationOffer, KeyDraft, NewKey, OidcAttempt, OidcConfig,
    Session, SignUp, UserChanges,
};
pub use allowance::Allowance;
pub use audit::AuditLine;
pub use backup::Backup;
pub use clicks::{ClickReader, NamedClick};
pub use clock::Clock;
pub use counted_lists::Search;
pub use create::{Answer, CodeSource, Created, Retry};
pub use doctor::Finding;
pub use domain_removal::{DomainRemoval, MovedAddress};
pub use edit::{Edit, Versions};
pub use error::{Error, Result};
pub use export::Export;
pub use forms::FormClaim;
pub use health::{BackEnd, Check, Health};
pub use history::{HistoryEntry, RevertPreview};
pub use hoplet_analytics::{
    Breakdown, Bucket, Describer, Dimension, Interval, KafkaConfig, Measurement, Period,
    RangeRequest, Stats, Unanswerable, Visitor,
};
pub use hoplet_db::{Location, remove_abandoned_files, unfinished_file_in};
pub use hoplet_formats::{ExportFormat, ReadOptions, spreadsheet_text};
pub use hoplet_store::{
    ApiKey, Block, BlockKind, Delivery, Event, Invitation, LinkOrder, LinkTotals, NamedDestination,
    Narrowing, ReportReason, ReportStatus, Share, Tag, TagSet, Webhook,
};
pub use import::{ImportMode, ImportProgress, ImportRequest, JsonReport, Upload};
pub use inspect::InspectionConfig;
pub use links::LinkAddress;
pub use listing::{ListRequest, Page};
pub use node::{Node, NodeConfig};
pub use outbound::prepare_tls;
pub use paging::{PageRequest, Paged};
pub use qr::{QrCode, QrStyle};
pub use rates::RateLimits;
pub use reports::{QueuedReport, ReportDraft};
pub use resolve::{Gate, GateKind, Verdict, Visit, requester_of};
pub use roles::Roles;
pub use screening::{SafeBrowsingConfig, ScreeningConfig};
pub use service::{Config, Service};
pub use stats::{ListedShare, Overview, Report, Selection, TopLink};
pub use upkeep::{Archiver, Job, PurgeConfig, surrogate_key};
pub use webhooks::WebhookChanges;

pub use self::redis::RedisAddress;
