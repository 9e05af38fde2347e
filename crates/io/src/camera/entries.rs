//! The named numbers of a calibration file, whatever its syntax.

use std::fmt::Display;
use std::path::Path;

use perception_core::nalgebra::SMatrix;
use perception_core::{ImageSize, MAX_PIXELS};
use yaml_rust2::parser::{Event, Parser};

use crate::{Error, Result, read_text};

/// A name and the words that follow it. They are parsed only if asked for.
pub struct Entry<'a> {
    path: &'a Path,
    line: usize,
    name: String,
    words: Vec<String>,
}

impl Entry<'_> {
    pub fn error(&self, cause: impl Display) -> Error {
        Error::at_line(self.path, self.line, format!("`{}` {cause}", self.name))
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    pub fn numbers(&self) -> Result<Vec<f64>> {
        let number = |word: &String| {
            word.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| {
                let hint = if word.contains(',') {
                    "; write decimal points, and spaces between numbers"
                } else {
                    ""
                };
                self.error(format!("holds `{word:.40}`, which is not a finite number{hint}"))
            })
        };
        self.words.iter().map(number).collect()
    }

    /// The numbers, row after row.
    pub fn matrix<const R: usize, const C: usize>(&self) -> Result<SMatrix<f64, R, C>> {
        let numbers = self.numbers()?;
        if numbers.len() != R * C {
            return Err(self.error(format!("has {} numbers, but needs {}", numbers.len(), R * C)));
        }
        Ok(SMatrix::from_row_slice(&numbers))
    }

    fn lengths<const N: usize>(&self) -> Result<[usize; N]> {
        let lengths: [f64; N] = self.matrix::<N, 1>()?.into();
        if lengths.iter().any(|&n| n.fract() != 0.0 || !(1.0..=MAX_PIXELS as f64).contains(&n)) {
            return Err(self.error(format!("is {}, which is not an image size", self.text())));
        }
        Ok(lengths.map(|length| length as usize))
    }
}

pub struct Entries<'a> {
    pub path: &'a Path,
    entries: Vec<Entry<'a>>,
}

impl<'a> Entries<'a> {
    pub fn read(path: &'a Path) -> Result<Self> {
        let text = read_text(path)?;
        let is_yaml = text.contains("%YAML") || text.contains("data:");
        let entries = if is_yaml { from_yaml(path, &text)? } else { from_lines(path, &text) };
        Ok(Self { path, entries })
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        self
    }

    /// The entry with the first of `names` that is there, in any letter case and with or without
    /// underscores.
    pub fn find(&self, names: &[&str]) -> Result<Option<&Entry<'a>>> {
        let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
        for name in names.iter().map(|name| letters(name)) {
            let mut found = self.entries.iter().filter(|entry| letters(&entry.name) == name);
            let Some(first) = found.next() else { continue };
            return match found.find(|other| other.words != first.words) {
                Some(other) => {
                    Err(other.error(format!("differs from the one on line {}", first.line)))
                }
                None => Ok(Some(first)),
            };
        }
        Ok(None)
    }

    pub fn require(&self, names: &[&str]) -> Result<&Entry<'a>> {
        let missing =
            || Error::invalid(self.path, format!("`{}` is missing", names.join("` or `")));
        self.find(names)?.ok_or_else(missing)
    }

    pub fn matrix<const R: usize, const C: usize>(
        &self,
        names: &[&str],
    ) -> Result<Option<SMatrix<f64, R, C>>> {
        self.find(names)?.map(Entry::matrix).transpose()
    }

    /// An image size: both numbers under one of `names`, or else a width and a height.
    pub fn size(&self, names: &[&str]) -> Result<Option<ImageSize>> {
        if let Some(entry) = self.find(names)? {
            let [width, height] = entry.lengths()?;
            return Ok(Some(ImageSize::new(width, height)));
        }
        let Some(width) = self.find(&["image_width", "width"])? else { return Ok(None) };
        let ([width], [height]) =
            (width.lengths()?, self.require(&["image_height", "height"])?.lengths()?);
        Ok(Some(ImageSize::new(width, height)))
    }
}

/// KITTI's `name: 1 2 3` or `name 1 2 3`, and Middlebury's `name=[1 2; 3 4]`.
fn from_lines<'a>(path: &'a Path, text: &str) -> Vec<Entry<'a>> {
    let entry = |(line, text): (usize, &str)| {
        let mut words = (text.split('#').next()?)
            .split(|c: char| c.is_whitespace() || ":=[];".contains(c))
            .map(|word| word.trim_end_matches(',').to_owned())
            .filter(|word| !word.is_empty());
        Some(Entry { path, line, name: words.next()?, words: words.collect() })
    };
    (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter_map(entry).collect()
}

/// Each top-level key with its scalar, its list, or the `data` list of its matrix. Reading events
/// instead of a tree gives line numbers, and leaves aliases unexpanded.
fn from_yaml<'a>(path: &'a Path, text: &str) -> Result<Vec<Entry<'a>>> {
    // OpenCV opens with `%YAML:1.0`, which is not YAML.
    let text = text.replacen("%YAML", "#YAML", 1);
    let mut parser = Parser::new_from_str(&text);
    let mut entries: Vec<Entry> = Vec::new();
    let (mut maps, mut lists, mut expects_name) = (0, 0, true);
    loop {
        let (event, mark) = (parser.next_token())
            .map_err(|error| Error::at_line(path, error.marker().line(), error.info()))?;
        match event {
            Event::StreamEnd => return Ok(entries),
            Event::MappingStart(..) => maps += 1,
            Event::MappingEnd => maps -= 1,
            Event::SequenceStart(..) => lists += 1,
            Event::SequenceEnd => lists -= 1,
            Event::Scalar(name, ..) if expects_name && (maps, lists) == (1, 0) => {
                entries.push(Entry { path, line: mark.line(), name, words: Vec::new() });
                expects_name = false;
                continue;
            }
            Event::Scalar(word, ..) if maps == 1 || lists > 0 => {
                if let Some(entry) = entries.last_mut() {
                    entry.words.extend(word.split_whitespace().map(String::from));
                }
            }
            _ => {}
        }
        expects_name = (maps, lists) == (1, 0);
    }
}
