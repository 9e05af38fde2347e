//! The options that every command takes.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::de::DeserializeOwned;

use crate::sources::Sources;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Context {
    /// Threads to compute on [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A TOML file of settings
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    pub json: bool,
}

impl Context {
    pub fn start_threads(&self) -> Result<()> {
        let threads = self.threads.map_or(0, usize::from);
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .use_current_thread()
            .build_global()?)
    }

    /// The command's settings: the `--config` file, or the defaults.
    pub fn settings<T: DeserializeOwned + Default>(&self) -> Result<T> {
        let Some(path) = &self.config else { return Ok(T::default()) };
        let text = perception::io::read_text(path)?;
        toml::from_str(&text).map_err(|error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            anyhow!("{}, line {line}: {}", path.display(), error.message())
        })
    }

    /// For a command without settings, to which any key in a `--config` file is a mistake.
    pub fn no_settings(&self) -> Result<()> {
        #[derive(Default, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct NoSettings {}
        self.settings::<NoSettings>().map(drop)
    }

    /// `defaults`, with whatever the `--config` file sets.
    #[cfg(feature = "full")]
    pub fn settings_over<T: serde::Serialize + DeserializeOwned>(&self, defaults: &T) -> Result<T> {
        use serde_json::Value;
        fn merge(base: &mut Value, changes: Value) {
            match changes {
                Value::Object(changes) if base.is_object() => {
                    changes.into_iter().for_each(|(key, change)| merge(&mut base[key], change));
                }
                change => *base = change,
            }
        }
        let mut settings = serde_json::json!(defaults);
        merge(&mut settings, Value::Object(self.settings()?));
        serde_json::from_value(settings).context("--config")
    }

    /// Makes `path` a folder, if it is not one yet.
    pub fn output_folder<'a>(&self, path: &'a Path) -> Result<&'a Path> {
        std::fs::create_dir_all(path).with_context(|| path.display().to_string())?;
        Ok(path)
    }

    /// Makes the folder of `out`, and refuses before the work an `out` that is a folder or an input.
    pub fn output_file<'a>(
        &'a self,
        out: &Path,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        Sources::new(inputs.into_iter().chain(&self.config)).check_output(out)?;
        out.parent().map(|folder| self.output_folder(folder)).transpose().map(drop)
    }

    /// A bar on standard error, shown only on a terminal, that counts `unit` up to `total` if known.
    pub fn progress(&self, total: Option<usize>, unit: &'static str) -> ProgressBar {
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total as u64), "{bar:40} {pos}/{len} {prefix}, {eta} left {msg}")
            }
            None => (ProgressBar::no_length(), "{spinner} {pos} {prefix} {msg}"),
        };
        bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
            .with_prefix(unit)
            .with_finish(ProgressFinish::AndClear)
    }
}
