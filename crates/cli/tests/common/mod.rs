//! Runs the binary as a user would.
#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn run(folder: &Path, args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_perception")).current_dir(folder).args(args).output().unwrap()
}

/// Runs a command in `folder` with `--json`; it must succeed.
pub fn json(folder: &Path, args: &[&str]) -> serde_json::Value {
    let output = run(folder, &[args, &["--json"]].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Runs a command in `folder`; it must fail with a one-line cause, which is returned.
pub fn failure(folder: &Path, args: &[&str]) -> String {
    let output = run(folder, args);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    message
}

/// The path of `name` in the real data.
pub fn data(name: &str) -> String {
    let root =
        PathBuf::from(std::env::var_os("PERCEPTION_DATA").expect("PERCEPTION_DATA is not set"));
    std::path::absolute(root.join(name)).unwrap().to_str().unwrap().to_owned()
}
