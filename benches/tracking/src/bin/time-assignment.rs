//! Prints milliseconds and total cost as JSON: `time-assignment FILE ROWS`, where the file holds a
//! matrix of little-endian `f64`.

use std::num::NonZeroUsize;

use anyhow::Context;
use kalman_assoc::assign::{Goal, Solver};
use perception_bench_tracking::best_ms;
use serde_json::json;

fn main() -> anyhow::Result<()> {
    let argument =
        |index| std::env::args().nth(index).context("give a file and its number of rows");
    let (bytes, rows) = (std::fs::read(argument(1)?)?, argument(2)?.parse::<NonZeroUsize>()?.get());
    let costs: Vec<f64> =
        bytes.as_chunks().0.iter().map(|cost| f64::from_le_bytes(*cost)).collect();
    let (mut solver, columns) = (Solver::new(), costs.len() / rows);
    let pairs = solver.dense(rows, columns, &costs, Goal::MostPairs)?.pairs();
    let total: f64 = pairs.map(|(row, column)| costs[row * columns + column]).sum();
    // A new solver each time, because the peers allocate in each call too.
    let ms = best_ms(|| Solver::new().dense(rows, columns, &costs, Goal::MostPairs).is_ok());
    println!("{}", json!({"ms": ms, "total": total}));
    Ok(())
}
