//! Tests of the public interface.

mod corners;
mod flow;

use proptest::test_runner::{Config, RngSeed};

fn cases(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(6), ..Config::default() }
}
