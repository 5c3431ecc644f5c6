//! Reading an edit, in which an absent field keeps its value and null clears it.

use serde::{Deserialize, Deserializer};

/// Tells null, which arrives here, from an absent field, which does not.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}
