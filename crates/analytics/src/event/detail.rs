//! What many clicks have in common. It is stored once, and they hold its id.

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::Dimension;
use crate::event::codec;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Detail {
    /// A header, for exports.
    Text(String),
    /// A dimension that is not listed is unknown.
    Traits(Vec<(Dimension, String)>),
}

/// A hash of the detail, so that nodes agree on ids without asking each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct DetailId(#[serde(with = "postcard::fixint::le")] pub i64);

/// A detail with its id worked out.
#[derive(Clone)]
pub(crate) struct InternedDetail {
    pub id: DetailId,
    detail: Arc<Detail>,
}

impl InternedDetail {
    pub(crate) fn text(text: &str) -> Self {
        Self::new(Detail::Text(text.into()))
    }

    pub(crate) fn traits<'a>(
        values: impl IntoIterator<Item = (Dimension, Option<&'a str>)>,
    ) -> Self {
        let known = values
            .into_iter()
            .filter_map(|(dimension, value)| Some((dimension, value?.to_owned())));
        Self::new(Detail::Traits(known.collect()))
    }

    fn new(detail: Detail) -> Self {
        let hash = blake3::hash(&codec::encode(&detail));
        let id = DetailId(i64::from_le_bytes(std::array::from_fn(|index| {
            hash.as_bytes()[index]
        })));
        Self {
            id,
            detail: Arc::new(detail),
        }
    }
}

/// The details of some clicks, by id.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Details(pub HashMap<DetailId, Arc<Detail>>);

impl Details {
    pub(crate) fn add(&mut self, identified: &InternedDetail) -> DetailId {
        self.0
            .entry(identified.id)
            .or_insert_with(|| identified.detail.clone());
        identified.id
    }

    pub(crate) fn text(&self, id: Option<DetailId>) -> Option<&str> {
        match self.0.get(&id?)?.as_ref() {
            Detail::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub(crate) fn traits(&self, id: DetailId) -> &[(Dimension, String)] {
        match self.0.get(&id).map(Arc::as_ref) {
            Some(Detail::Traits(values)) => values,
            _ => &[],
        }
    }
}
