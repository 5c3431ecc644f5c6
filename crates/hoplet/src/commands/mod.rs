//! What each command does. Those for links call the API, and the others work on the database directly.

mod accounts;
mod administration;
mod backup;
mod context;
mod demo;
mod doctor;
mod doctor_domains;
mod leaving;
mod links;
mod manual;
mod moving;
mod output;
mod question;
mod serve;
mod undo;
mod webhooks;
mod welcome;

use anyhow::{Result, ensure};
use hoplet_service::App;

use self::context::Context;
use crate::cli::{Cli, Command, CommonArgs, Task};
use crate::settings::filled;

pub(crate) async fn run(
    Cli {
        command,
        common,
        settings,
    }: Cli,
) -> Result<()> {
    let works_anywhere = matches!(
        command,
        Some(Command::Link(_) | Command::Completions { .. } | Command::Man { .. })
    );
    ensure!(
        works_anywhere || filled(&common.server).is_none(),
        "this command must run on the server itself, without HOPLET_SERVER"
    );
    match command {
        None | Some(Command::Serve) => serve::serve(&settings).await,
        Some(Command::Demo(args)) => demo::fill(&settings, args).await,
        Some(Command::Backup {
            folder,
            verify: false,
        }) => Box::pin(backup::back_up(&settings, &folder, common.json)).await,
        Some(Command::Backup {
            folder,
            verify: true,
        }) => Box::pin(backup::verify(&folder, common.json)).await,
        Some(Command::Restore { folder }) => {
            Box::pin(backup::restore(&settings, &folder, common.json)).await
        }
        Some(Command::Doctor) => doctor::examine(&settings, common.json).await,
        Some(Command::Completions { shell }) => manual::print_completions(shell),
        Some(Command::Man { folder }) => manual::write_pages(&folder),
        Some(Command::Link(command)) => Box::pin(links::run(&settings, *command, common)).await,
        Some(Command::Task(task)) => {
            let app = settings
                .open_for_command(task.may_create_database())
                .await?;
            let outcome = Box::pin(run_task(&app, *task, common)).await;
            app.close().await;
            outcome
        }
    }
}

async fn run_task(app: &App, task: Task, common: CommonArgs) -> Result<()> {
    let actor = &app
        .accounts
        .actor_for_command(common.user.as_deref(), common.workspace.as_deref())
        .await?;
    let context = Context {
        app,
        actor,
        user: common.user.as_deref(),
        json: common.json,
    };
    match task {
        Task::Webhook(command) => context.webhook(command).await,
        Task::Key(command) => context.key(command).await,
        Task::User(command) => context.user(command).await,
        Task::Workspace(command) => context.workspace(command).await,
        Task::Quota(command) => context.quota(command).await,
        Task::Move { links, to } => context.move_links(links.codes, &to).await,
        Task::Domain(command) => context.domain(command).await,
        Task::Block(command) => context.block(command).await,
        Task::Report(command) => context.report(command).await,
        Task::Audit(page) => {
            context
                .audit(page, common.user.is_none() && common.workspace.is_none())
                .await
        }
        Task::Migrate { distribute } => context.migrate(distribute).await,
        Task::Copy { to } => context.copy(&to).await,
        Task::MoveClicks => context.move_clicks().await,
    }
}
