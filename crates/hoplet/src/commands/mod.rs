//! What each command does. All but `serve` work on the database directly, as the administrator.

mod demo;
mod links;
mod serve;
mod stats;
mod welcome;

use std::io::{Write, stdout};

use anyhow::Result;
use hoplet_service::{Actor, Clock, Service};
use serde::Serialize;

use crate::cli::{Command, KeyCommand};
use crate::settings::Settings;

const ACTOR: &Actor = &Actor::ADMINISTRATOR;

pub(crate) async fn run(command: Command, settings: &Settings) -> Result<()> {
    match command {
        Command::Serve => serve::serve(settings).await,
        Command::Key(KeyCommand::Create { name }) => {
            with_service(settings, async |service| print(service.create_key(ACTOR, &name).await?)).await
        }
        Command::Shorten(args) => {
            with_service(settings, async |service| links::shorten(service, args).await).await
        }
        Command::List(args) => with_service(settings, async |service| links::list(service, args).await).await,
        Command::Stats(args) => {
            with_service(settings, async |service| stats::show(service, args).await).await
        }
        Command::Delete(args) => {
            with_service(settings, async |service| links::delete(service, args).await).await
        }
        Command::Demo(args) => demo::fill(settings, args).await,
        Command::Migrate => with_service(settings, async |_| print("The database is up to date.")).await,
    }
}

async fn with_service(settings: &Settings, work: impl AsyncFnOnce(&Service) -> Result<()>) -> Result<()> {
    let service = settings.open_service(settings.listen, Clock::default()).await?;
    let outcome = work(&service).await;
    service.close().await;
    outcome
}

/// Unlike `println!`, this does not panic on a closed pipe.
fn print(text: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(stdout(), "{text}")?)
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)?)
}
