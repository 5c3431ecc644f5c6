//! The hash by which an import remembers names and destinations.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// This hash is only for what is remembered while one import runs.
pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
