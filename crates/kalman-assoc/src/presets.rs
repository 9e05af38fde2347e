//! Ready-made trackers.

use perception_assign::Goal;
use perception_core::SettingError;
use serde::{Deserialize, Serialize};

use crate::{
    AssociationSettings, BoxModel, BoxMotion, Distance, Existence, Expectation, ImageModel,
    ImageMotion, LifeSettings, Likelihood, MotionModel, MultiTracker, Optimal,
};

/// The settings of a ready-made tracker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings<Motion: Default> {
    /// When tracks are confirmed, reported and ended.
    pub life: LifeSettings,
    /// What counts for and against a match.
    pub association: AssociationSettings,
    /// How objects move, and how well they are seen.
    pub motion: Motion,
}

/// The settings of a [`BoxTracker`].
pub type BoxSettings = Settings<BoxMotion>;
/// The settings of an [`ImageTracker`].
pub type ImageSettings = Settings<ImageMotion>;

/// Tracks points and upright 3D boxes at constant velocity.
pub type BoxTracker = MultiTracker<BoxModel>;
/// Tracks image boxes at constant velocity.
pub type ImageTracker = MultiTracker<ImageModel>;

impl<M: Expectation> MultiTracker<M> {
    /// A tracker with this motion model, and the default cost and associator.
    pub fn with_model(
        model: M,
        association: AssociationSettings,
        life: LifeSettings,
    ) -> Result<Self, SettingError> {
        let associator = Optimal::new(Goal::Below(association.max_cost));
        Self::from_parts(model, Likelihood::new(association)?, associator, life)
    }
}

impl BoxTracker {
    /// Checks the settings.
    pub fn new(settings: BoxSettings) -> Result<Self, SettingError> {
        Self::with_model(BoxModel::new(settings.motion)?, settings.association, settings.life)
    }
}

impl ImageTracker {
    /// Checks the settings.
    pub fn new(settings: ImageSettings) -> Result<Self, SettingError> {
        Self::with_model(ImageModel::new(settings.motion)?, settings.association, settings.life)
    }
}

impl Default for BoxTracker {
    fn default() -> Self {
        Self::new(Settings::default()).expect("the defaults are valid")
    }
}

impl Default for ImageTracker {
    fn default() -> Self {
        Self::new(Settings::default()).expect("the defaults are valid")
    }
}

/// The two baselines of Bernståhle and Lind's LiDAR thesis (2022, section 4.6.2), for comparison.
/// Both match on plain distance with the Hungarian method, and report every track from its birth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// `kalman_hu`: no match is too far, and a track ends at its first miss.
    KalmanHu,
    /// `kalman_hu_adj`: matches over 1 m are undone, and a track's probability decays by 0.7 a miss.
    KalmanHuAdj,
}

impl Baseline {
    /// The baseline around `model`; the thesis does not give its filter's parameters.
    pub fn tracker<M: MotionModel>(self, model: M) -> MultiTracker<M, Distance> {
        let (decay, farthest) = match self {
            Self::KalmanHu => (0.0, f64::INFINITY),
            Self::KalmanHuAdj => (0.7, 1.0),
        };
        let life = LifeSettings {
            existence: Existence::Probability { decay },
            lifetime: 60.0,
            report_coasting: 60.0,
            ..LifeSettings::default()
        };
        let associator = Optimal::new(Goal::MostPairs).rejecting_above(farthest);
        MultiTracker::from_parts(model, Distance, associator, life).expect("the settings are valid")
    }
}
