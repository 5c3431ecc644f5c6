//! Single clicks.

use hoplet_domain::Dimension;
use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{ObjectBuilder, Schema, SchemaType, Type};
use utoipa::{IntoParams, PartialSchema, ToSchema};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ClicksQuery {
    /// The first day, as in the statistics.
    #[param(format = Date)]
    pub from: Option<String>,
    #[param(format = Date)]
    pub to: Option<String>,
    #[param(default = "UTC")]
    pub tz: Option<String>,
    /// `json` gives a page. `csv` and `jsonl` stream all the clicks.
    #[param(inline)]
    pub format: Option<ClickFormat>,
    /// The size of a page.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<i64>,
    /// Start after this `nextCursor`, or after the click with this `id`.
    pub cursor: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClickFormat {
    Json,
    Csv,
    Jsonl,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ClickList)]
pub struct ClickListResponse {
    /// The oldest first, bots included.
    pub clicks: Vec<ClickResponse>,
    pub next_cursor: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LiveQuery {
    /// Start after the click with this `id` instead of now. `Last-Event-ID` does the same.
    pub cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Click)]
pub struct ClickResponse {
    pub id: String,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    /// The link's own.
    pub code: Option<String>,

    /// Null for a person. Else `crawler`, `preview`, `library`, `no_user_agent`, `head` or `prefetch`.
    pub bot: Option<&'static str>,
    /// The same for one address and user agent within a workspace.
    pub visitor: Option<String>,
    /// Null unless the operator has addresses stored.
    pub ip: Option<String>,
    #[serde(flatten)]
    #[schema(inline)]
    pub dimensions: DimensionValues,
    /// In seconds.
    pub duration: Option<f64>,
    pub bounced: Option<bool>,
    pub referrer_url: Option<String>,
    pub user_agent: Option<String>,
}

/// A click's value of each dimension, in the order of [`Dimension::ALL`].
pub struct DimensionValues(pub [Option<String>; Dimension::COUNT]);

impl Serialize for DimensionValues {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map(Dimension::ALL.map(Dimension::name).into_iter().zip(&self.0))
    }
}

impl PartialSchema for DimensionValues {
    fn schema() -> RefOr<Schema> {
        let mut object = ObjectBuilder::new();
        for dimension in Dimension::ALL {
            let value =
                ObjectBuilder::new().schema_type(SchemaType::from_iter([Type::String, Type::Null]));
            object = object.property(
                dimension.name(),
                value.description(Some(dimension.description())),
            );
        }
        object.into()
    }
}

impl ToSchema for DimensionValues {}
