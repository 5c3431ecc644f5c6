//! Creating, editing, deleting and restoring many links at once.

use std::fmt;

use hoplet_domain::limits;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::{CreateLinkRequest, EditLinkRequest, LinkResponse, ProblemResponse};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BatchEditRequest {
    /// Codes on `domain`, or short URLs.
    #[schema(min_items = 1, max_items = 1000)]
    pub links: Vec<String>,
    pub changes: EditLinkRequest,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LinksRequest {
    /// Codes on `domain`, or short URLs.
    #[schema(min_items = 1, max_items = 1000)]
    pub links: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct BatchResponse {
    /// One for each link, in the same order.
    pub results: Vec<BatchResult>,
}

/// What this link alone would have answered: a `link` or an `error`.
#[derive(Serialize, ToSchema)]
pub struct BatchResult {
    pub status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<LinkResponse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ProblemResponse>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BatchRequest<'a> {
    #[serde(borrow, deserialize_with = "up_to_the_limit")]
    #[schema(value_type = Vec<CreateLinkRequest>, min_items = 1, max_items = 1000)]
    pub links: Vec<&'a RawValue>,
}

/// Stops at the first link too many, rather than collecting millions of them first.
fn up_to_the_limit<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<&'de RawValue>, D::Error> {
    struct Links;

    impl<'de> Visitor<'de> for Links {
        type Value = Vec<&'de RawValue>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an array of links")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self::Value, A::Error> {
            let links = std::iter::from_fn(|| array.next_element().transpose());
            let links: Vec<_> = links
                .take(limits::BATCH_LINKS + 1)
                .collect::<Result<_, _>>()?;
            if links.len() > limits::BATCH_LINKS {
                return Err(A::Error::custom(format!(
                    "holds more than the limit of {}",
                    limits::BATCH_LINKS
                )));
            }
            Ok(links)
        }
    }

    input.deserialize_seq(Links)
}
