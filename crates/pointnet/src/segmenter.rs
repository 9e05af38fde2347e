use perception_core::{AsPoints, Class, ClassScores, Classifier, PointCloud, Scan, StageError};

use crate::FeatureMismatch;
use crate::input::is_usable;
use crate::model::{Model, SEGMENTER, constructors, most_probable};
use crate::neighbours::Tree;

/// Gives each point of a scene a class. Points are in metres with z up.
///
/// As a pipeline's [`Classifier`] it segments the whole scan and averages over each object's points.
#[derive(Clone, Debug)]
pub struct Segmenter {
    model: Model,
    /// Each point's row in the model's answer.
    rows: Vec<Option<u32>>,
}

/// A [`Segmenter`]'s answer.
#[derive(Clone, Copy, Debug)]
pub struct Segmentation<'a>(&'a Segmenter);

impl Segmenter {
    constructors!(SEGMENTER, "../weights/segmenter.safetensors", rows);

    /// Segments a scene. Past the design's `max_points`, a point that is left out takes the answer
    /// of the nearest that is not. A network that takes features refuses.
    pub fn segment(
        &mut self,
        points: &(impl AsPoints + ?Sized),
    ) -> Result<Segmentation<'_>, FeatureMismatch> {
        self.segment_with(points, &[])
    }

    /// [`segment`](Self::segment) for a network that takes `features`, given point after point.
    pub fn segment_with(
        &mut self,
        points: &(impl AsPoints + ?Sized),
        features: &[f32],
    ) -> Result<Segmentation<'_>, FeatureMismatch> {
        let points = points.as_points();
        self.model.run(&points, features, 1)?;
        let sources = &self.model.batch.sources;
        self.rows.clear();
        self.rows.resize(points.len(), None);
        for (&source, row) in sources.iter().zip(0..) {
            self.rows[source as usize] = Some(row);
        }
        let mut seen = None;
        for (row, point) in self.rows.iter_mut().zip(points.iter()) {
            if row.is_none() && is_usable(point, &[]) {
                let seen = seen.get_or_insert_with(|| {
                    Tree::new(&Vec::from_iter(sources.iter().map(|&index| points[index as usize])))
                });
                *row = seen.nearest(*point, 1).next().map(|(row, _)| row);
            }
        }
        Ok(Segmentation(self))
    }

    /// [`segment`](Self::segment) a cloud, with its intensity if the network takes a feature.
    pub fn segment_cloud(
        &mut self,
        cloud: &PointCloud,
    ) -> Result<Segmentation<'_>, FeatureMismatch> {
        self.segment_with(cloud, self.model.features(cloud.intensity.as_deref()))
    }
}

impl<'a> Segmentation<'a> {
    /// Point `index`'s probability of each of the network's classes; `None` if it is not finite.
    pub fn probabilities(self, index: usize) -> Option<&'a [f32]> {
        let classes = self.0.description().classes.len();
        let row = (*self.0.rows.get(index)?)? as usize;
        Some(&self.0.model.probabilities[row * classes..][..classes])
    }

    /// Each point's most probable class; `Unknown` for one that is not finite.
    pub fn classes(self) -> impl ExactSizeIterator<Item = &'a Class> {
        let classes = &self.0.description().classes;
        (0..self.0.rows.len()).map(move |index| {
            self.probabilities(index).map_or(&Class::Unknown, |row| &classes[most_probable(row)])
        })
    }

    /// The mean probabilities of the points at `indices`; empty if none of them has any.
    pub fn scores(self, indices: &[u32]) -> ClassScores {
        let mut sums = vec![0.0; self.0.description().classes.len()];
        for row in indices.iter().filter_map(|&index| self.probabilities(index as usize)) {
            sums.iter_mut().zip(row).for_each(|(sum, probability)| *sum += probability);
        }
        let total: f32 = sums.iter().sum();
        let means: Vec<f32> = sums.iter().filter(|_| total > 0.0).map(|sum| sum / total).collect();
        self.0.description().scores(&means)
    }
}

impl Classifier for Segmenter {
    fn classify(
        &mut self,
        scan: &Scan,
        objects: &[&[u32]],
    ) -> Result<Vec<ClassScores>, StageError> {
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        let segmentation = self.segment_with(scan.points, self.model.features(scan.intensity))?;
        Ok(objects.iter().map(|indices| segmentation.scores(indices)).collect())
    }
}
