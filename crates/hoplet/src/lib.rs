//! Settings, wiring and the command line.

// A command's future nests those of all that it calls, which is too deep for a release build with the default limit.
#![recursion_limit = "256"]

mod archive;
mod cli;
mod client;
mod commands;
mod logging;
mod program;
mod roots;
mod settings;
mod wiring;

pub use self::program::run;
pub use self::settings::Settings;
pub use self::wiring::new_server;
