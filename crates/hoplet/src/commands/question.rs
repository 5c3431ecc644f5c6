//! Asking before a step that takes something away.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, ensure};

pub(super) fn can_ask() -> bool {
    stdin().is_terminal()
}

/// Fails unless the answer is yes.
pub(super) fn ask(question: &str) -> Result<()> {
    ensure!(
        can_ask(),
        "{question} There is no terminal to ask on, so add --yes to go on"
    );
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    ensure!(
        matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"),
        "nothing was changed"
    );
    Ok(())
}
