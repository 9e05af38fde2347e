//! Times each stage's library call on a usual input and on ten times as much. Prints a Markdown table.
//!
//! ```sh
//! RUSTFLAGS='--cfg disable_dispatch_avx512' \
//!     cargo build --release -p perception-bench-scaling --target-dir target/avx2
//! cargo run --release -p perception-bench-scaling -- --avx2 target/avx2/release/perception-bench-scaling
//! ```

mod cases;
mod inputs;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::Parser;
use perception_bench_tracking::best_ms;

use crate::cases::{CASES, Work};

type Result<T> = std::result::Result<T, perception::StageError>;

#[derive(Parser)]
struct Arguments {
    /// This program built without AVX-512, for the last column
    #[arg(long, value_name = "BINARY")]
    avx2: Option<PathBuf>,
    /// Print only the time of the case at this index, on the larger input and one thread
    #[arg(long, hide = true)]
    tenfold: Option<usize>,
    /// Run only the cases whose names hold one of these
    #[arg(default_value = "")]
    words: Vec<String>,
}

/// The best time in milliseconds, after a run that fills the buffers and must find something.
fn timed(work: &mut Work, threads: usize) -> Result<f64> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| match work()? {
        0 => Err("the stage gave nothing, so its time would say nothing".into()),
        _ => Ok(best_ms(work)),
    })
}

fn main() -> Result<()> {
    let Arguments { avx2, tenfold, words } = Arguments::parse();
    if let Some((_, make)) = tenfold.and_then(|index| CASES.get(index)) {
        print!("{:.2}", timed(&mut make(10)?, 1)?);
        return Ok(());
    }
    println!(
        "| Usual input | Time | Ten times as much | Growth | On two threads | Without AVX-512 |"
    );
    println!("|---|---|---|---|---|---|");
    for (index, (name, make)) in CASES.iter().enumerate() {
        if !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        print!("| {name} ");
        let (usual, mut large) = (timed(&mut make(1)?, 1)?, make(10)?);
        let (one, two) = (timed(&mut large, 1)?, timed(&mut large, 2)?);
        let mut narrow = String::new();
        if let Some(binary) = &avx2 {
            let mut command = Command::new(binary);
            command.arg(format!("--tenfold={index}")).stderr(Stdio::inherit());
            narrow = String::from_utf8(command.output()?.stdout)?;
        }
        println!("| {usual:.2} | {one:.2} | {:.1} | {two:.2} | {narrow} |", one / usual);
    }
    Ok(())
}
