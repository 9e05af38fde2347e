//! What training any network involves: files, the progress bar and the report.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result};
use perception::StageTimes;
use perception::pointnet::nn::Schedule;
use perception::pointnet::train::{Progress, Trained, Workplace, gpu};
use serde_json::json;

use super::RunArgs;
use crate::context::Context;
use crate::report::Report;

/// Each step frees and takes tens of megabytes. glibc would hand them back to the system every time,
/// which doubles the time of the classifier's steps.
#[allow(unsafe_code, reason = "the allocator has no safe settings")]
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes two integers, and locks the allocator's state while it stores one.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 30);
    }
}

pub struct Session {
    out: PathBuf,
    workplace: Workplace,
}

impl Session {
    /// Applies the flags to `schedule`, and refuses now what would otherwise fail after the work.
    pub fn new(
        network: &str,
        args: RunArgs,
        schedule: &mut Schedule,
        context: &Context,
    ) -> Result<Self> {
        schedule.epochs = args.epochs.unwrap_or(schedule.epochs);
        schedule.steps_per_epoch = args.steps.unwrap_or(schedule.steps_per_epoch);
        schedule.seed = args.seed.unwrap_or(schedule.seed);
        schedule.check()?;

        let out = args.out.unwrap_or_else(|| format!("{network}.safetensors").into());
        context.output_file(&out, [])?;
        let checkpoint = out.with_added_extension("checkpoint");
        match (args.resume, checkpoint.exists()) {
            (true, false) => anyhow::bail!("there is no {} to resume from", checkpoint.display()),
            (false, true) => anyhow::bail!(
                "{} is from an earlier run: give --resume to go on, or delete it to start again",
                checkpoint.display()
            ),
            _ => {}
        }
        let mut workplace =
            Workplace { checkpoint: Some(checkpoint), resume: args.resume, ..Workplace::default() };
        if args.gpu {
            workplace.device = gpu().context("--gpu needs a build with the `vulkan` feature")?;
        }
        Ok(Self { out, workplace })
    }

    /// Runs `train`, shows its progress and writes its weights. `score` names the validation score.
    pub fn run(
        self,
        schedule: &Schedule,
        score: &str,
        context: &Context,
        train: impl FnOnce(&Workplace, &mut dyn FnMut(Progress)) -> Result<Trained>,
    ) -> Result<Report> {
        keep_freed_memory();
        let bar = context.progress(Some(schedule.steps()), "steps");
        let (mut times, mut last_step) = (StageTimes::default(), Instant::now());
        let trained = train(&self.workplace, &mut |Progress { step, loss, score: value }| {
            times.record("total", std::mem::replace(&mut last_step, Instant::now()).elapsed());
            bar.set_position(step as u64);
            if let Some(value) = value {
                let epoch = step / schedule.steps_per_epoch;
                bar.suspend(|| {
                    eprintln!("epoch {epoch}: loss {loss:.3}, validation {score} {value:.4}")
                });
            }
        })?;
        trained.weights.save(&self.out)?;

        let (epochs, out) = (trained.scores.len(), self.out.display().to_string());
        let text = format!(
            "validation {score} {:.4} after {epochs} epochs; weights in {out}",
            trained.score
        );
        let json = json!({
            "weights": out,
            "network": trained.weights.description,
            "epochs": epochs,
            "score": trained.score,
            "scores": trained.scores,
        });
        Ok(Report::new(text, json).with_times(&times))
    }
}
