//! The command line: a file a command, and the only code that prints or exits.

mod assets;
mod batch;
mod check;
mod copy;
mod dataset;
mod derive;
mod export;
mod info;
#[cfg(unix)]
mod interrupt;
mod list;
mod motion;
mod names;
mod options;
mod pack;
mod pictures;
mod progress;
mod render;
mod terminal;
mod verify;
mod view;

use crate::source::{Diagnostic, Result, Severity};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;
use terminal::Terminal;

/// Pictures, meshes and datasets of plants, from L-systems and IFS tables
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Examples:
  plantgen render dune.ifs -o scene.png
  plantgen export peony.easyl --steps 5
  plantgen list"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Say nothing on standard error but errors
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Render),
    Export(export::Export),
    Dataset(Box<dataset::Dataset>),
    Verify(verify::Verify),
    View(view::View),
    Derive(derive::Derive),
    Info(info::Info),
    Check(check::Check),
    Pack(pack::Pack),
    Copy(copy::Copy),
    /// List the bundled models
    #[command(after_help = "Example:\n  plantgen list")]
    List,
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  source <(plantgen completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Does what the process's arguments ask, as the `plantgen` command.
pub fn run() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| point_to_set(error).exit());
    let terminal = Terminal { quiet: cli.quiet };
    #[cfg(unix)]
    interrupt::watch();
    // The main thread is one of the pool's, so that one thread means one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0).into()).use_current_thread();
    let started = pool.build_global().map_err(|error| {
        Diagnostic::error(format!("cannot start the threads: {error}")).hint("ask for fewer with --threads").into()
    });
    let Err(error) = started.and_then(|()| dispatch(cli.command, &terminal)) else { return ExitCode::SUCCESS };
    terminal.report(&error.0);
    ExitCode::from(if error.0.iter().any(|diagnostic| diagnostic.severity == Severity::Usage) { 2 } else { 1 })
}

/// An option that is like none of ours is most often a model's parameter.
fn point_to_set(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(option)) = error.get(ContextKind::InvalidArg)
        && let Some(name) = option.strip_prefix("--")
        && error.kind() == ErrorKind::UnknownArgument
        && error.get(ContextKind::SuggestedArg).is_none()
    {
        let tip = format!("to give a model's parameter a value, use '--set {name}=VALUE'");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn dispatch(command: Command, terminal: &Terminal) -> Result<()> {
    match command {
        Command::Render(command) => command.run(terminal),
        Command::Export(command) => command.run(terminal),
        Command::Dataset(command) => command.run(terminal),
        Command::Verify(command) => command.run(terminal),
        Command::View(command) => command.run(terminal),
        Command::Derive(command) => command.run(terminal),
        Command::Info(command) => command.run(terminal),
        Command::Check(command) => command.run(terminal),
        Command::Pack(command) => command.run(terminal),
        Command::Copy(command) => command.run(terminal),
        Command::List => list::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plantgen", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))
        }
    }
}
