//! Settings, wiring and the command line.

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
