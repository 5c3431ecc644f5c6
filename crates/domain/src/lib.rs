//! What a link is and what a visit to it means: codes, destinations, limits and the redirect
//! decision.
//!
//! Nothing here does I/O. Time and randomness are passed in.

pub mod limits;

mod accounts;
mod alias;
mod annotations;
mod channel;
mod character;
mod code;
mod conditions;
mod conversion;
mod conversion_figures;
mod destination;
mod dimension;
mod domains;
mod event_names;
mod experiment;
mod folding;
mod forwarding;
mod generator;
mod guards;
mod ids;
mod image_name;
mod import_note;
mod invalid;
mod invisible;
mod languages;
mod link;
mod link_page;
mod lists;
mod loose_paths;
mod money;
mod named;
mod near_misses;
mod networks;
mod option_checks;
mod option_combinations;
mod option_values;
mod options;
mod pasted_urls;
mod patch;
mod paths;
mod policy;
mod presentation;
mod proxies;
mod public_url;
mod qr_style;
mod readable;
mod redirect;
mod redirect_status;
mod refusal;
mod requester;
mod revert;
mod routing;
mod search;
mod second_factor;
mod shorteners;
mod site;
mod social_card;
mod template;
mod tracking;
mod undo;
mod utm_values;
mod zones;

pub use accounts::{
    Email, KeyOwner, MailPreferences, Password, PasswordHash, Role, Scope, User, Workspace,
};
pub use alias::{is_reserved, parse_alias, parse_published_code, without_trailing_punctuation};
pub use annotations::{
    Annotations, has_rounded_number, parse_caller_id, parse_metadata, parse_notes,
};
pub use channel::Channel;
pub use character::Character;
pub use code::{Code, CodeStyle, Name, NameKey, best_match};
pub use conditions::{Conditions, DEVICES, Traits};
pub use conversion::{
    ClickDetails, Conversion, ConversionDraft, ConversionFacts, ConversionSource, ConversionTally,
};
pub use conversion_figures::{ConversionFigures, Revenue};
pub use destination::{Destination, Schemes, starts_with_host, with_scheme};
pub use dimension::Dimension;
pub use domains::{Domain, DomainPatch, Domains};
pub use event_names::{EventKey, EventNames};
pub use experiment::{Arm, is_split_uneven, winner_among};
pub use folding::fold;
pub use forwarding::{CLICK_ID_PARAMETER, TICKET_PARAMETER, is_scan, ticket_in};
pub use generator::{CodeGenerator, SHORT_CODES, random_code, secret_code};
pub use guards::{Guards, NewPassword};
pub use ids::{
    BlockId, ClickKey, ConversionId, DeliveryId, DomainId, InvitationId, KeyId, LinkId, ReportId,
    ShareId, UserId, WebhookId, WorkspaceId,
};
pub use image_name::ImageName;
pub use import_note::ImportNote;
pub use invalid::Invalid;
pub use invisible::{is_invisible, trim_invisible};
pub use languages::accepted_languages;
pub use link::{Inspection, Link, LinkDraft, LinkState, Naming, NewLink};
pub use link_page::{Button, ButtonFields, LinkPage, PageFields, PagePatch};
pub use lists::{ThreatFile, UrlList, parse_listed_host};
pub use loose_paths::LoosePath;
pub use money::{Currency, Money};
pub use near_misses::{NearMiss, UtmVocabulary, is_one_slip_apart, similarity};
pub use networks::{Network, Networks, is_public, subscriber};
pub use option_checks::{LinkContext, parse_tags, stored_precision};
pub use options::{LinkOptions, LinkPatch, ListEdits};
pub use patch::Patch;
pub use paths::{Spelling, has_dot_segment, spellings};
pub use policy::{BlockReason, Blocks, Policy};
pub use presentation::Presentation;
pub use proxies::TrustedProxies;
pub use public_url::PublicUrl;
use public_url::canonical_host;
pub use qr_style::{CornerShape, ModuleShape, QrFormat, QrStyle};
pub use readable::{readable_host, readable_url};
pub use redirect::{Decision, Redirect, RedirectInput, Route, Target};
pub use redirect_status::RedirectStatus;
pub use refusal::Refusal;
pub use requester::Requester;
pub use revert::RevertChoices;
pub use routing::{Choice, Routing, Rule, Utm, UtmPatch, Variant};
pub use search::{BROKEN_WORD, link_words, query_words, without_accents};
pub use second_factor::SecondFactor;
pub use shorteners::is_public_shortener;
pub use site::{Site, SitePatch};
pub use social_card::{CardFields, CardImage, CardPatch, SocialCard};
pub use template::has_placeholders;
pub use tracking::Tracking;
pub use undo::{LinkSnapshot, UndoPlan};
pub use utm_values::UtmValues;
pub use zones::parse_zone;
