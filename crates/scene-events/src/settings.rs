//! What to watch, and the check of it.

use std::collections::HashSet;

use perception_core::{Class, CountingLine, Exclusion, SettingError, Zone, check_range};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::geometry::{Place, Polygon, distance};

const MAX_SHAPES: usize = 100_000;
const MAX_CORNERS: usize = 1000;
/// Beyond any map's coordinates.
pub(crate) const MAX_COORDINATE: f64 = 1e9;
const DAY: f64 = 86_400.0;

/// The zones and lines of a site. In TOML they are `[[zone]]`, `[[line]]` and `[[exclusion]]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Seconds for which a track that is no longer reported may come back, before it is lost.
    pub lost_after: f64,
    /// Seconds for which a track must keep a class before that is believed.
    pub class_steady: f64,
    /// Seconds for which a crossing waits for a class, before it is counted without one.
    pub class_wait: f64,
    /// Where objects are reported.
    #[serde(rename = "zone")]
    pub zones: Vec<Zone>,
    /// Where objects are counted.
    #[serde(rename = "line")]
    pub lines: Vec<CountingLine>,
    /// Where objects are ignored.
    #[serde(rename = "exclusion")]
    pub exclusions: Vec<Exclusion>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lost_after: 5.0,
            class_steady: 0.5,
            class_wait: 3.0,
            zones: Vec::new(),
            lines: Vec::new(),
            exclusions: Vec::new(),
        }
    }
}

impl Settings {
    /// Refuses a filter that names a class outside `known`, such as a misspelt one: it would stay
    /// silent for ever. `known` is what the classifier can answer.
    pub fn check_classes(&self, known: &[Class]) -> Result<(), Error> {
        let check = |classes: &[Class]| {
            let Some(class) = classes.iter().find(|class| !known.contains(class)) else {
                return Ok(());
            };
            let names = known.iter().filter(|class| **class != Class::Unknown).map(Class::name);
            let expected = format!("among {}", names.collect::<Vec<_>>().join(", "));
            Err(SettingError::new("classes", class.name().escape_debug(), expected))
        };
        check_each("zone", &self.zones, |zone| &zone.name, |zone| check(&zone.classes))?;
        check_each("line", &self.lines, |line| &line.name, |line| check(&line.classes))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_range("lost_after", self.lost_after, 0.0..=DAY)?;
        check_range("class_steady", self.class_steady, 0.0..=DAY)?;
        check_range("class_wait", self.class_wait, 0.0..=DAY)?;
        check_each("zone", &self.zones, |zone| &zone.name, check_zone)?;
        check_each("line", &self.lines, |line| &line.name, check_line)?;
        let check_exclusion = |area: &Exclusion| check_area(&area.polygon, area.height);
        check_each("exclusion", &self.exclusions, |area| &area.name, check_exclusion)
    }
}

fn check_each<T>(
    kind: &'static str,
    shapes: &[T],
    name: impl Fn(&T) -> &String,
    check: impl Fn(&T) -> Result<(), SettingError>,
) -> Result<(), Error> {
    let (count, limit) = (shapes.len(), format!("at most {MAX_SHAPES} entries"));
    require(count <= MAX_SHAPES, kind, format_args!("{count} entries"), &limit)?;
    let mut names = HashSet::new();
    shapes.iter().try_for_each(|shape| {
        let name = name(shape);
        require(names.insert(name), "name", "used twice", "unique")
            .and_then(|()| check(shape))
            .map_err(|cause| Error::Shape { kind, name: name.clone(), cause })
    })
}

fn require(
    holds: bool,
    field: &'static str,
    value: impl std::fmt::Display,
    expected: &str,
) -> Result<(), SettingError> {
    if holds { Ok(()) } else { Err(SettingError::new(field, value, expected)) }
}

fn check_zone(zone: &Zone) -> Result<(), SettingError> {
    check_area(&zone.polygon, zone.height)?;
    check_range("min_dwell", zone.min_dwell, 0.0..=365.0 * DAY)?;
    check_rule(&zone.classes, zone.hysteresis)
}

fn check_line(line: &CountingLine) -> Result<(), SettingError> {
    check_places("from", &[line.from])?;
    check_places("to", &[line.to])?;
    let has_length = distance(line.from, line.to) > 0.0;
    require(has_length, "to", format_args!("{:?}", line.to), "apart from `from`")?;
    check_rule(&line.classes, line.hysteresis)
}

fn check_rule(classes: &[Class], hysteresis: f64) -> Result<(), SettingError> {
    let expected = "decided classes; leave it out to take everything";
    require(!classes.contains(&Class::Unknown), "classes", Class::Unknown, expected)?;
    check_range("hysteresis", hysteresis, 0.0..=100.0)
}

fn check_area(corners: &[Place], height: Option<[f64; 2]>) -> Result<(), SettingError> {
    let (count, expected) = (corners.len(), format!("3 to {MAX_CORNERS} corners"));
    let enough = (3..=MAX_CORNERS).contains(&count);
    require(enough, "polygon", format_args!("{count} corners"), &expected)?;
    check_places("polygon", corners)?;
    let polygon = Polygon(corners);
    let in_order = "corners in order around the area";
    require(!polygon.crosses_itself(), "polygon", "an outline that crosses itself", in_order)?;
    require(polygon.has_area(), "polygon", "an outline with no area", in_order)?;
    height.map_or(Ok(()), |[low, high]| {
        require(low < high, "height", format_args!("[{low}, {high}]"), "[lowest, highest]")
    })
}

fn check_places(field: &'static str, places: &[Place]) -> Result<(), SettingError> {
    (places.as_flattened().iter())
        .try_for_each(|&value| check_range(field, value, -MAX_COORDINATE..=MAX_COORDINATE))
}
