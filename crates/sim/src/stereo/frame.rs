use perception_core::{
    DisparityMap, Image, ImageBox, Pose, RgbImage, Timestamp, Track, TrackState,
};

use crate::Kind;

/// One actor as it really is, and how much of it the left camera sees.
#[derive(Clone, Debug, PartialEq)]
pub struct StereoObject {
    /// Its id, class, whole box and velocity over the ground, in the left camera's axes: x forward,
    /// y left, z up.
    pub track: Track,
    /// What it is, more finely than its class.
    pub kind: Kind,
    /// The box around its outline in the left image, hidden parts included; `None` out of the picture.
    pub image_box: Option<ImageBox>,
    /// How many pixels show it.
    pub pixels: usize,
    /// The share of its outline in the picture that nothing hides.
    pub visible_share: f64,
    /// The share of its box's image that lies outside the picture.
    pub truncated_share: f64,
}

/// One rectified pair and the truth about it.
#[derive(Clone, Debug, PartialEq)]
pub struct StereoFrame {
    /// When it was taken.
    pub time: Timestamp,
    /// The left image.
    pub left: RgbImage,
    /// The right image.
    pub right: RgbImage,
    /// The true disparity of each left pixel, whether or not the right camera sees it; NaN for the sky.
    pub disparity: DisparityMap,
    /// For each left pixel, the index in `objects` of what it shows.
    pub owners: Image<Option<u32>>,
    /// Every actor in the world.
    pub objects: Vec<StereoObject>,
    /// From the left camera's axes to the world's.
    pub pose: Pose,
}

impl StereoFrame {
    /// The actors as tracks to score against, in the left camera's axes. Those beyond `max_range`,
    /// or with less than `min_visible_share` of them both in the picture and unhidden, are
    /// `Coasting`, which scoring takes as neither right nor wrong.
    pub fn truth(&self, min_visible_share: f64, max_range: f64) -> Vec<Track> {
        (self.objects.iter())
            .map(|object| {
                let counts = object.pixels > 0
                    && object.visible_share * (1.0 - object.truncated_share) >= min_visible_share
                    && object.track.shape.center.xy().norm() <= max_range;
                let state = if counts { TrackState::Seen } else { TrackState::Coasting };
                Track { state, ..object.track.clone() }
            })
            .collect()
    }

    /// [`truth`](Self::truth) in the world's axes.
    pub fn world_truth(&self, min_visible_share: f64, max_range: f64) -> Vec<Track> {
        let mut tracks = self.truth(min_visible_share, max_range);
        for track in &mut tracks {
            (track.shape, track.velocity) =
                (track.shape.transformed(&self.pose), self.pose * track.velocity);
        }
        tracks
    }
}
