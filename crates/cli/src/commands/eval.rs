//! `perception eval`: results scored against the truth.

use std::collections::BTreeSet;
use std::path::PathBuf;

use perception::metrics::mot::Edition;
use perception::metrics::{GroundDistance, Summary};
use perception::scoring::{self, ClassResult, Evaluation};
use serde_json::{Value, json};

use crate::context::Context;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    format: Format,
    /// Print a row for each sequence too
    #[arg(long, global = true)]
    sequences: bool,
    /// List each identity switch
    #[arg(long, global = true)]
    switches: bool,
}

#[derive(clap::Subcommand)]
enum Format {
    /// KITTI tracking files: cars and pedestrians, by image box and in 3D
    Kitti(Files),
    /// MOTChallenge files: pedestrians, by image box
    Mot {
        #[command(flatten)]
        files: Files,
        /// Whose rules hold [default: told from the truth's columns and name]
        #[arg(long)]
        rules: Option<Rules>,
    },
    /// tracks.csv files, matched on the ground plane
    Tracks {
        #[command(flatten)]
        files: Files,
        /// How far apart, in metres, a track and its object may be
        #[arg(long, value_name = "M", default_value_t = 1.0, allow_negative_numbers = true)]
        max_distance: f64,
    },
}

#[derive(clap::Args)]
struct Files {
    /// A file of truth, or a folder of sequences
    truth: PathBuf,
    /// A file of results, or a folder of them, each named for its sequence
    results: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rules {
    Mot15,
    #[value(alias = "mot16")]
    Mot17,
    Mot20,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Report> {
    context.no_settings()?;
    let evaluation = match &args.format {
        Format::Kitti(files) => scoring::kitti(&files.truth, &files.results),
        Format::Mot { files, rules } => {
            let edition = rules.map(|rules| match rules {
                Rules::Mot15 => Edition::Mot15,
                Rules::Mot17 => Edition::Mot17,
                Rules::Mot20 => Edition::Mot20,
            });
            scoring::mot(&files.truth, &files.results, edition)
        }
        Format::Tracks { files, max_distance } => {
            scoring::tracks(&files.truth, &files.results, GroundDistance::new(*max_distance)?)
        }
    }?;
    let classes = evaluation.classes();
    let notes: BTreeSet<_> = evaluation.sequences.iter().flat_map(|it| &it.notes).collect();
    let sequences: Value = (evaluation.sequences.iter())
        .map(|sequence| (&sequence.name, as_json(&sequence.classes, args.switches)))
        .collect();
    let json = json!({"classes": as_json(&classes, false), "sequences": sequences, "notes": notes});
    let mut lines = table(&evaluation, &classes, args.sequences);
    lines.extend(classes.iter().filter_map(offset_line));
    if args.switches {
        lines.extend(switch_lines(&evaluation));
    }
    let count = evaluation.sequences.len();
    let notes: String = notes.iter().map(|note| format!("; {note}")).collect();
    lines.push(format!("{count} sequence{}{notes}", if count == 1 { "" } else { "s" }));
    Ok(Report::new(lines.join("\n"), json).with_times(&evaluation.times))
}

fn as_json(classes: &[ClassResult], with_switches: bool) -> Value {
    let figures = |result: &ClassResult| {
        let mut figures = json!(result.scores.summary());
        if let Some(scores) = &result.scores_3d {
            figures["3d"] = json!(scores.summary());
        }
        if let Some(errors) = &result.positions {
            figures["mean_offset"] = json!(errors.mean_offset());
            figures["rmse"] = json!(errors.rmse_per_axis().as_slice());
        }
        if with_switches {
            figures["switch_events"] = json!(result.scores.clear.switches);
        }
        figures
    };
    classes.iter().map(|result| (&result.class, figures(result))).collect()
}

fn table(evaluation: &Evaluation, totals: &[ClassResult], with_sequences: bool) -> Vec<String> {
    let sequences = evaluation.sequences.iter().filter(|_| with_sequences);
    let groups = sequences.map(|sequence| (format!("{} ", sequence.name), &sequence.classes[..]));
    let mut rows = vec![(String::new(), Summary::HEADER.to_owned())];
    for (prefix, classes) in groups.chain([(String::new(), totals)]) {
        for result in classes {
            let name = format!("{prefix}{}", result.class.escape_debug());
            let in_3d = result.scores_3d.as_ref().map(|scores| (format!("{name}, 3D"), scores));
            for (name, scores) in [(name, &result.scores)].into_iter().chain(in_3d) {
                rows.push((name, scores.summary().to_string()));
            }
        }
    }
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(80);
    rows.iter().map(|(name, figures)| format!("{name:width$}{figures}")).collect()
}

fn offset_line(result: &ClassResult) -> Option<String> {
    let errors = result.positions?;
    let (class, rmse) = (result.class.escape_debug(), errors.rmse_per_axis());
    Some(format!(
        "{class}: mean offset {:.3} m; RMSE x {:.3}, y {:.3}, z {:.3} m",
        errors.mean_offset(),
        rmse.x,
        rmse.y,
        rmse.z
    ))
}

fn switch_lines(evaluation: &Evaluation) -> Vec<String> {
    let mut lines = Vec::new();
    for sequence in &evaluation.sequences {
        for result in &sequence.classes {
            let (name, class) = (&sequence.name, result.class.escape_debug());
            lines.extend(result.scores.clear.switches.iter().map(|it| {
                let (frame, object, from, to) = (it.frame, it.truth, it.from, it.to);
                format!("{name}, frame {frame}: {class} {object} goes from track {from} to {to}")
            }));
        }
    }
    lines
}
