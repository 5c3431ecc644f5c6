//! One field of an edit, in which an absent field keeps its value and null clears it.

use serde::{Deserialize, Deserializer};

use crate::Invalid;

/// A field of this type needs `#[serde(default)]`, or an absent one would be read as null.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Patch<T> {
    #[default]
    Keep,
    /// The field goes back to its default.
    Clear,
    Set(T),
}

impl<T> Patch<T> {
    pub fn set_or_clear(value: Option<T>) -> Self {
        value.map_or(Self::Clear, Self::Set)
    }

    pub fn set_or_keep(value: Option<T>) -> Self {
        value.map_or(Self::Keep, Self::Set)
    }

    pub fn is_keep(&self) -> bool {
        matches!(self, Self::Keep)
    }

    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Set(value) => Some(value),
            Self::Keep | Self::Clear => None,
        }
    }

    pub fn into_value(self) -> Option<T> {
        self.applied_to(None)
    }

    pub fn applied_to(self, current: Option<T>) -> Option<T> {
        match self {
            Self::Keep => current,
            Self::Clear => None,
            Self::Set(value) => Some(value),
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Patch<U> {
        match self {
            Self::Keep => Patch::Keep,
            Self::Clear => Patch::Clear,
            Self::Set(value) => Patch::Set(convert(value)),
        }
    }

    pub fn try_map<U, E>(self, convert: impl FnOnce(T) -> Result<U, E>) -> Result<Patch<U>, E> {
        match self {
            Self::Keep => Ok(Patch::Keep),
            Self::Clear => Ok(Patch::Clear),
            Self::Set(value) => convert(value).map(Patch::Set),
        }
    }

    /// Writes the new value to `field`, once `check` has accepted it.
    pub fn apply<Field: Default>(
        self,
        field: &mut Field,
        check: impl FnOnce(T) -> Result<Field, Invalid>,
    ) -> Result<(), Invalid> {
        match self {
            Self::Keep => {}
            Self::Clear => *field = Field::default(),
            Self::Set(value) => *field = check(value)?,
        }
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Patch<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Option::deserialize(input).map(Self::set_or_clear)
    }
}
