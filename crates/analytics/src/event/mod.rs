//! What is known of a click.

pub(crate) mod click;
pub(crate) mod codec;
pub(crate) mod detail;
pub(crate) mod dimension;
pub(crate) mod hit;
#[cfg_attr(
    not(any(test, feature = "kafka")),
    expect(dead_code, reason = "only Kafka has both kinds in one stream")
)]
pub(crate) mod json;
pub(crate) mod measurement;
pub(crate) mod raw;
