use perception_core::{Class, Point};

/// One labelled object or scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// Its points, in metres with z up.
    pub points: Vec<Point>,
    /// The design's number of extra values for each point, point after point.
    pub features: Vec<f32>,
    /// Places in [`Dataset::classes`]: one for an object, one a point for a scene.
    pub labels: Vec<u16>,
}

impl Sample {
    /// The points at `indices`, with their features and labels. Panics on an index past the end.
    pub fn select(&self, indices: &[usize]) -> Self {
        let width = self.features.len() / self.points.len().max(1);
        let features = indices.iter().flat_map(|&index| &self.features[index * width..][..width]);
        Self {
            points: indices.iter().map(|&index| self.points[index]).collect(),
            features: features.copied().collect(),
            labels: match self.labels[..] {
                [label] => vec![label],
                _ => indices.iter().map(|&index| self.labels[index]).collect(),
            },
        }
    }
}

/// What a network learns from, and what it is checked on meanwhile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    /// The classes that labels stand for.
    pub classes: Vec<Class>,
    /// The samples that batches are drawn from.
    pub training: Vec<Sample>,
    /// The samples that are scored after each epoch.
    pub validation: Vec<Sample>,
}
