//! The `perception` binary: it parses arguments, calls the libraries and prints.

mod commands;
mod context;
mod earlier;
mod input;
mod labels;
mod outputs;
mod report;
mod sources;

use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use clap::Parser;

use crate::commands::Command;
use crate::context::Context;

/// Labelled 3D tracks from a fixed LiDAR or a stereo camera.
#[derive(Parser)]
#[command(name = "perception", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

fn run(Cli { command, context }: Cli) -> anyhow::Result<()> {
    context.start_threads()?;
    Ok(command.run(&context)?.print(context.json)?)
}

fn main() -> ExitCode {
    // The readers turn a panic in a format crate into an error that names the file, which is printed
    // instead. Any other panic unwinds to here.
    std::panic::set_hook(Box::new(|panic| {
        *LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner) = panic.to_string()
    }));
    let outcome = std::panic::catch_unwind(|| run(Cli::parse())).unwrap_or_else(|_| {
        let panic = LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner).replace('\n', " ");
        Err(anyhow::anyhow!("this is a bug, please report it: {panic}"))
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
