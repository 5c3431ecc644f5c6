//! Enums whose variants have one name in the API, on the command line and in the database.

/// Declares such an enum, with `ALL`, `NAMES`, `as_str`, and a `FromStr` whose error lists the
/// names.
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
            pub const NAMES: &[&str] = &[$($text),+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            /// `field` names the value in a refusal.
            pub fn parse(field: &str, text: &str) -> std::result::Result<Self, $crate::Invalid> {
                text.parse().map_err(|refusal| $crate::Invalid::new(field, refusal))
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Refusal;

            fn from_str(text: &str) -> std::result::Result<Self, $crate::Refusal> {
                let found = Self::ALL.iter().copied().find(|variant| variant.as_str() == text);
                found.ok_or_else(|| $crate::Refusal::unknown_choice(Self::NAMES))
            }
        }
    };
}
