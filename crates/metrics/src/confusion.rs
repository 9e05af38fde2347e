//! Scores of a classifier, or of a segmenter point by point.

use crate::error::{check_index, check_lengths};
use crate::ratio::{mean, share};
use crate::{Counts, MetricError};

/// How often each class was taken for each other. Classes are numbered from 0.
///
/// The macro means run over the classes that occur, in the truth or in the predictions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfusionMatrix {
    rows: Vec<Vec<u64>>,
}

impl ConfusionMatrix {
    /// An empty matrix of `classes` classes.
    pub fn new(classes: usize) -> Self {
        Self { rows: vec![vec![0; classes]; classes] }
    }

    /// The matrix with these counts: a row for each true class, a column for each predicted one.
    pub fn from_rows<const N: usize>(rows: [[u64; N]; N]) -> Self {
        Self { rows: rows.map(Vec::from).into() }
    }

    /// Counts one item.
    pub fn add(&mut self, truth: usize, predicted: usize) -> Result<(), MetricError> {
        self.add_all(&[truth], &[predicted])
    }

    /// Counts many items, such as the points of a scan.
    pub fn add_all<T: Copy + Into<usize>>(
        &mut self,
        truth: &[T],
        predicted: &[T],
    ) -> Result<(), MetricError> {
        check_lengths(truth.len(), predicted.len())?;
        if let Some(highest) = truth.iter().chain(predicted).map(|&class| class.into()).max() {
            check_index("class", highest, self.rows.len())?;
        }
        for (&truth, &predicted) in truth.iter().zip(predicted) {
            self.rows[truth.into()][predicted.into()] += 1;
        }
        Ok(())
    }

    /// The counts: a row for each true class, a column for each predicted one.
    pub fn rows(&self) -> &[Vec<u64>] {
        &self.rows
    }

    /// Each class against the rest, which gives its precision, recall, F1 and IoU.
    pub fn per_class(&self) -> impl Iterator<Item = Counts> {
        self.rows.iter().enumerate().map(|(class, row)| {
            Counts::new(row[class], row.iter().sum(), self.rows.iter().map(|row| row[class]).sum())
        })
    }

    /// The share of all items that were classed rightly.
    pub fn accuracy(&self) -> f64 {
        let right = self.per_class().map(|class| class.true_positives).sum();
        share(right, self.rows.iter().flatten().sum())
    }

    /// The mean of the classes' precision.
    pub fn macro_precision(&self) -> f64 {
        self.mean_of(Counts::precision)
    }

    /// The mean of the classes' recall.
    pub fn macro_recall(&self) -> f64 {
        self.mean_of(Counts::recall)
    }

    /// The mean of the classes' F1, which is not the F1 of the two means above.
    pub fn macro_f1(&self) -> f64 {
        self.mean_of(Counts::f1)
    }

    /// The mean of the classes' IoU.
    pub fn mean_iou(&self) -> f64 {
        self.mean_of(Counts::iou)
    }

    fn mean_of(&self, score: fn(&Counts) -> f64) -> f64 {
        mean(
            self.per_class().filter(|class| *class != Counts::default()).map(|class| score(&class)),
        )
    }
}
