//! Sends the nearest free taxi to each caller, with the least driving in all.

use perception::tracking::assign::{Goal, Solver};

fn main() -> anyhow::Result<()> {
    let taxis = [0.0_f64, 4.0, 30.0];
    let callers = [3.0, 6.0];
    let costs: Vec<f64> =
        taxis.iter().flat_map(|taxi| callers.map(|caller| (taxi - caller).abs())).collect();
    let mut solver = Solver::new();
    for (taxi, caller) in solver.dense(taxis.len(), callers.len(), &costs, Goal::MostPairs)?.pairs()
    {
        println!("the taxi at km {} fetches the caller at km {}", taxis[taxi], callers[caller]);
    }
    Ok(())
}
