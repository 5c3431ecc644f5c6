//! Naming a character so that the reader can find it even when it is invisible.

use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Character(pub(crate) char);

impl Character {
    /// This has no words, so it suits a page in any language.
    fn symbol(self) -> String {
        let code_point = u32::from(self.0);
        if self.0.is_ascii_graphic() {
            format!("'{}'", self.0)
        } else if self.0.is_control() {
            format!("U+{code_point:04X}")
        } else {
            format!("'{}' (U+{code_point:04X})", self.0.escape_debug())
        }
    }
}

impl fmt::Display for Character {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = self.symbol();
        match self.0 {
            '\0' => write!(formatter, "a NUL character ({symbol})"),
            control if control.is_control() => write!(formatter, "the control character {symbol}"),
            _ => formatter.write_str(&symbol),
        }
    }
}

impl Serialize for Character {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.symbol())
    }
}
