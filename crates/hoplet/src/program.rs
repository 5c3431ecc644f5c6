//! From the arguments to the exit code.

use std::process::ExitCode;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use rustix::fs::Mode;
use rustix::process::umask;

use crate::cli::{self, Cli};
use crate::settings::with_values_from_files;
use crate::{commands, logging, roots};

pub async fn run() -> ExitCode {
    match run_command().await {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has what it wanted, as in `hoplet list | head`.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run_command() -> Result<()> {
    roots::keep_system_roots()?;
    let matches = with_values_from_files(Cli::command())?.get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    // The files hold the installation's secrets and its visitors' data, wherever they are put.
    umask(Mode::RWXG | Mode::RWXO);
    logging::start(&cli.settings);
    for variable in cli::unknown_variables() {
        tracing::warn!(variable, "this is not a setting, and is ignored");
    }
    warn_of_mistaken_tracking(&matches);
    commands::run(cli).await
}

/// The setting has the name of the link's field, and every command accepts every setting.
fn warn_of_mistaken_tracking(matches: &ArgMatches) {
    let is_about_a_link = matches!(matches.subcommand_name(), Some("shorten" | "edit"));
    if is_about_a_link && matches.value_source("tracking") == Some(ValueSource::CommandLine) {
        eprintln!(
            "warning: --tracking is a setting of the server, and changes no link; use --track"
        );
    }
}

fn is_broken_pipe(error: &std::io::Error) -> bool {
    error.kind() == std::io::ErrorKind::BrokenPipe
}
