//! What is known of a click.

pub(crate) mod batch;
pub(crate) mod click;
pub(crate) mod clicks;
pub(crate) mod column;
pub(crate) mod header_text;
pub(crate) mod hit;
#[cfg_attr(
    not(any(test, feature = "kafka")),
    expect(dead_code, reason = "only Kafka has both kinds in one stream")
)]
pub(crate) mod json;
pub(crate) mod measurement;
pub(crate) mod raw;
