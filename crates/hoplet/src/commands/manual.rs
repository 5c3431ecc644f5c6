//! `completions` and `man`.

use std::io::stdout;
use std::path::Path;

use anyhow::{Context, Result};
use clap::{Command, CommandFactory};
use clap_complete::{Generator, Shell};
use rustix::fs::Mode;
use rustix::process::umask;

use crate::cli::Cli;

pub(super) fn print_completions(shell: Shell) -> Result<()> {
    let mut command = with_settings_at_the_top_only().bin_name("hoplet");
    command.build();
    Ok(shell.try_generate(&command, &mut stdout())?)
}

pub(super) fn write_pages(folder: &Path) -> Result<()> {
    // Unlike all else that Hoplet writes, these are for everyone to read.
    umask(Mode::WGRP | Mode::WOTH);
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(with_settings_at_the_top_only(), folder))
        .with_context(|| format!("cannot write into {}", folder.display()))
}

/// If the settings were repeated for each command, they would bury its own options.
fn with_settings_at_the_top_only() -> Command {
    Cli::command().mut_args(|option| {
        if option.get_env().is_some() {
            option.global(false)
        } else {
            option
        }
    })
}
