//! What a command has to say, for a person and for a program.

use std::io::{self, Write};

use perception::StageTimes;
use perception::io::Skipped;
use serde_json::{Value, json};

pub struct Report {
    text: String,
    json: Value,
    /// Whether standard output is taken by a stream of results.
    is_beside_stream: bool,
}

impl Report {
    /// `json` must be an object.
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self { text: text.into(), json, is_beside_stream: false }
    }

    /// Adds the members `ms` and `ms_p99`.
    pub fn with_times(mut self, times: &StageTimes) -> Self {
        self.json["ms"] = times.iter().map(|time| (time.stage, json!(time.mean_ms))).collect();
        self.json["ms_p99"] = times.iter().map(|time| (time.stage, json!(time.p99_ms))).collect();
        self
    }

    /// Adds a member, and lines of text that say the same unless they are empty.
    pub fn with(mut self, name: &str, value: Value, text: String) -> Self {
        self.json[name] = value;
        self.text = [self.text.trim_end(), &text].join("\n");
        self
    }

    /// Adds what a recording passed over.
    pub fn with_skipped(self, skipped: Skipped) -> Self {
        let Skipped { files, lost, late, foreign, dropped, .. } = skipped;
        let counts = json!({ "files": files, "lost": lost, "late": late, "foreign": foreign, "dropped": dropped });
        let note = (skipped != Skipped::default()).then(|| format!("Skipped: {skipped}"));
        self.with("skipped", counts, note.unwrap_or_default())
    }

    pub fn beside_stream(self, is_beside_stream: bool) -> Self {
        Self { is_beside_stream, ..self }
    }

    pub fn print(self, as_json: bool) -> io::Result<()> {
        let text = if as_json { self.json.to_string() } else { self.text };
        let sink: &mut dyn Write =
            if self.is_beside_stream { &mut io::stderr() } else { &mut io::stdout() };
        writeln!(sink, "{}", text.trim_end())
    }
}
