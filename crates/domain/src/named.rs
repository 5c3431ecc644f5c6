//! Enums whose variants have one name in the API, on the command line and in the database.

/// Declares such an enum, with `ALL`, `as_str`, and a `FromStr` whose error lists the names.
#[macro_export]
macro_rules! named_enum {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $(#[$attribute])*
        pub enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            /// `field` names the value in a refusal.
            pub fn parse(field: &str, text: &str) -> std::result::Result<Self, $crate::Invalid> {
                text.parse().map_err(|reason: String| $crate::Invalid::new(field, reason))
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                let found = Self::ALL.iter().copied().find(|variant| variant.as_str() == text);
                found.ok_or_else(|| format!("must be one of {}", [$($text),+].join(", ")))
            }
        }
    };
}
