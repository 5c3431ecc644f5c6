use crate::limits;

/// A value that was refused: which field, and why, in words for the person who sent it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {reason}")]
pub struct Invalid {
    /// The field's name in the API.
    pub field: String,
    pub reason: String,
}

impl Invalid {
    pub fn new(field: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { field: field.into(), reason: reason.into() }
    }

    /// Trims a name, which must be one line and not empty.
    pub fn check_name(field: &str, typed: &str) -> Result<String, Self> {
        let name = typed.trim();
        Self::check_text(field, name, limits::NAME_CHARS, &[])?;
        if name.is_empty() { Err(Self::new(field, "is empty")) } else { Ok(name.into()) }
    }

    pub fn check_count(field: &str, count: usize, most: usize) -> Result<(), Self> {
        if count > most {
            return Err(Self::new(field, format!("has {count} entries; the limit is {most}")));
        }
        Ok(())
    }

    /// Checks free text against a length limit, and for control characters other than `allowed`.
    pub fn check_text(field: &str, text: &str, max_chars: usize, allowed: &[char]) -> Result<(), Self> {
        let length = text.chars().count();
        if length > max_chars {
            return Err(Self::new(field, format!("has {length} characters; the limit is {max_chars}")));
        }
        match text.chars().find(|c| c.is_control() && !allowed.contains(c)) {
            Some(control) => Err(Self::new(field, format!("may not contain {}", describe(control)))),
            None => Ok(()),
        }
    }
}

/// Names a character so that the reader can find it even when it is invisible.
pub(crate) fn describe(character: char) -> String {
    match character {
        '\0' => "a NUL character (U+0000)".into(),
        '\n' | '\r' => "a line break".into(),
        '\t' => "a tab".into(),
        ' ' => "a space".into(),
        c if c.is_ascii_graphic() => format!("'{c}'"),
        c if c.is_control() => format!("the control character U+{:04X}", u32::from(c)),
        c => format!("'{}' (U+{:04X})", c.escape_debug(), u32::from(c)),
    }
}
