use nalgebra::Vector2;
use perception_assign::Pair;
use perception_core::{Detection, SettingError, StageError, check_range};
use serde::{Deserialize, Serialize};

use super::{Candidates, Cost, Grid, MAX_PAIRS};
use crate::{Expectation, Fit, History, Measurement, Window};

/// The cosine at which two embeddings speak neither for nor against a match.
const NEUTRAL_LIKENESS: f32 = 0.6;

/// What counts for and against a match. Costs are on the scale of a chi-square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AssociationSettings {
    /// The largest squared Mahalanobis distance of a match.
    pub gate: f64,
    /// The cost above which a missed track and a new object are likelier than a match.
    /// Motion alone never takes a track that was just seen over it.
    pub max_cost: f64,
    /// The cost of a class that the track has never had.
    pub class_cost: f64,
    /// The cost of each unit of cosine distance between embeddings.
    pub appearance_cost: f64,
    /// The cost of feeding a track that is not confirmed.
    pub tentative_cost: f64,
}

impl Default for AssociationSettings {
    fn default() -> Self {
        Self {
            gate: 16.0,
            max_cost: 24.0,
            class_cost: 15.0,
            appearance_cost: 20.0,
            tentative_cost: 3.0,
        }
    }
}

/// The default cost: Mahalanobis distance plus log-determinant, with class and appearance evidence,
/// for the pairs inside the gate.
#[derive(Clone, Debug)]
pub struct Likelihood {
    settings: AssociationSettings,
    grid: Grid,
    windows: Vec<Window>,
}

impl Likelihood {
    /// Checks the settings.
    pub fn new(settings: AssociationSettings) -> Result<Self, SettingError> {
        check_range("gate", settings.gate, 0.1..=1e6)?;
        check_range("max_cost", settings.max_cost, 0.1..=1e6)?;
        check_range("class_cost", settings.class_cost, 0.0..=1e6)?;
        check_range("appearance_cost", settings.appearance_cost, 0.0..=1e6)?;
        check_range("tentative_cost", settings.tentative_cost, 0.0..=1e6)?;
        Ok(Self { settings, grid: Grid::default(), windows: Vec::new() })
    }

    #[inline]
    fn cost<Shape>(&self, fit: Fit, history: &History, detection: &Detection<Shape>) -> f64 {
        let AssociationSettings { max_cost, class_cost, appearance_cost, tentative_cost, .. } =
            self.settings;
        let mut motion = fit.chi_square
            + fit.vagueness
            + if history.id().is_some() { 0.0 } else { tentative_cost };
        // After a long step every prediction is vague. A track that was just seen keeps the right to
        // what is in its gate: its costs are squeezed under the limit, in their order.
        let excess = motion - (max_cost - 1.0);
        if excess > 0.0 && !history.is_hidden {
            motion = max_cost - 1.0 / (1.0 + excess);
        }
        let unlikeness =
            history.likeness(detection).map_or(0.0, |cosine| NEUTRAL_LIKENESS - cosine);
        motion
            + class_cost * f64::from(history.class_conflict(&detection.class))
            + appearance_cost * f64::from(unlikeness)
    }
}

impl<M: Expectation> Cost<M> for Likelihood {
    fn pairs(&mut self, frame: &Candidates<M>, pairs: &mut Vec<Pair>) -> Result<(), StageError> {
        let Candidates { model, states, histories, detections } = *frame;
        let gate = self.settings.gate;
        let stated = (detections.iter().filter_map(|detection| detection.covariance.as_ref()))
            .fold(Vector2::zeros(), |most, covariance| most.sup(&covariance.diagonal().xy()));
        self.windows.clear();
        self.windows.extend(states.iter().map(|state| model.window(state, gate, stated)));
        let centers = detections.iter().map(|detection| detection.shape.center().xy());
        self.grid.fill(centers, 2.0 * typical_width(&self.windows));

        let mut weighed = 0;
        for (row, window) in self.windows.iter().enumerate() {
            self.grid.for_each_in(window, |column| {
                weighed += 1;
                let fit = model.fit(&states[row], &detections[column]);
                if let Some(fit) = fit.filter(|fit| fit.chi_square <= gate) {
                    pairs.push(Pair::new(
                        row,
                        column,
                        self.cost(fit, &histories[row], &detections[column]),
                    ));
                }
            });
            if weighed > MAX_PAIRS {
                return Err(frame.too_crowded());
            }
        }
        Ok(())
    }
}

/// The median width of a few windows spread over the list.
fn typical_width(windows: &[Window]) -> f64 {
    let width = |index: usize| windows.get(index).map_or(1.0, |window| window.reach.sum());
    let mut widths: [f64; 7] = std::array::from_fn(|sample| width(sample * windows.len() / 7));
    *widths.select_nth_unstable_by(3, f64::total_cmp).1
}
