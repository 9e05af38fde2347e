//! Carries boxes from one frame to the next by the optical flow inside their masks.

use perception_core::nalgebra::Vector2;
use perception_core::{GrayImage, ImageBox, ImageView, Mask, Prediction, SettingError};
use serde::{Deserialize, Serialize};

use crate::{
    CornerConfig, CornerDetector, Figure, FlowConfig, FrameSizesDiffer, OpticalFlow, Pyramid,
};

/// The fewest points whose flow is believed.
const MIN_POINTS: usize = 3;
/// Without a mask, corners are taken from this part of a box, where a body is: its shares of the
/// width, and the shares of the height from which and to which it runs. Legs swing, so they are left out.
const TRUNK: (f64, f64, f64) = (0.5, 0.1, 0.6);

/// How the flow of an object's points becomes the flow of the object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlowRule {
    /// The median on each axis, searched for round the track's own velocity.
    #[default]
    Median,
    /// The thesis's: the mean of the horizontal flow, and none vertically.
    MeanHorizontal,
}

/// Follows tracks through the frames on which no detector runs.
#[derive(Clone, Debug)]
pub struct Carrier {
    rule: FlowRule,
    corners: CornerDetector,
    flow: OpticalFlow,
    previous: GrayImage,
    /// Of the previous frame and of the current one. They are built only when flow is wanted.
    pyramids: [Pyramid; 2],
    are_built: [bool; 2],
}

impl Carrier {
    /// A carrier that has seen no frame.
    pub fn new(rule: FlowRule) -> Result<Self, SettingError> {
        let corners = CornerConfig {
            max_corners: 24,
            quality: 0.02,
            min_distance: 3.0,
            ..Default::default()
        };
        // More layers would see mostly background round a person.
        let flow = FlowConfig { layers: 2, ..FlowConfig::default() };
        Ok(Self {
            rule,
            corners: CornerDetector::new(corners)?,
            flow: OpticalFlow::new(flow)?,
            previous: GrayImage::default(),
            pyramids: Default::default(),
            are_built: [false; 2],
        })
    }

    /// Ends a frame: `image` is what the next call of [`carry`](Self::carry) starts from.
    pub fn advance(&mut self, image: GrayImage, was_carried: bool) {
        self.previous = image;
        self.pyramids.swap(0, 1);
        self.are_built = [was_carried && self.are_built[1], false];
    }

    /// Finds in `image` each of the tracks that was `before` in the previous frame, `seconds` earlier.
    /// `None` for one that was hidden at the last key frame, or whose points are lost.
    pub fn carry(
        &mut self,
        image: ImageView<u8>,
        before: &[Prediction<Figure>],
        seconds: f64,
    ) -> Result<Vec<Option<Figure>>, FrameSizesDiffer> {
        if before.is_empty() {
            return Ok(Vec::new());
        }
        if !self.are_built[0] {
            self.pyramids[0].rebuild(self.previous.view());
        }
        self.pyramids[1].rebuild(image);
        self.are_built = [true; 2];
        let visible = || before.iter().filter(|track| track.hidden_for == 0.0);
        let carry = |track: &Prediction<Figure>| {
            if track.hidden_for > 0.0 {
                return Ok(None);
            }
            let Figure { image_box: area, silhouette, .. } = track.shape;
            let nearer =
                visible().map(|other| &other.shape).filter(|other| other.hides(&track.shape));
            let mask =
                self.mask(&track.shape, &nearer.map(|other| other.image_box).collect::<Vec<_>>());
            let shift = self.shift(&mask, track.velocity.xy() * seconds)?;
            Ok(shift.map(|shift| Figure {
                image_box: ImageBox::from_center(
                    area.center() + shift,
                    area.width(),
                    area.height(),
                ),
                silhouette,
                place: None,
                flow: Some(shift / seconds),
            }))
        };
        before.iter().map(carry).collect()
    }

    fn mask(&self, figure: &Figure, nearer: &[ImageBox]) -> Mask {
        let (area, size) = (&figure.image_box, self.previous.size());
        if let Some(silhouette) = &figure.silhouette {
            return silhouette.to_mask(area, size);
        }
        let (width, height) = (TRUNK.0 * area.width(), (TRUNK.2 - TRUNK.1) * area.height());
        let (left, top) = (area.center().x - width / 2.0, area.top + TRUNK.1 * area.height());
        let covered: Vec<_> = nearer.iter().map(|other| size.window(other)).collect();
        Mask::from_fn(size, &ImageBox::from_corner(left, top, width, height), |x, y| {
            !covered.iter().any(|(columns, rows)| columns.contains(&x) && rows.contains(&y))
        })
    }

    fn shift(
        &mut self,
        mask: &Mask,
        expected: Vector2<f64>,
    ) -> Result<Option<Vector2<f64>>, FrameSizesDiffer> {
        let corners = self.corners.detect(self.previous.view(), Some(mask));
        let points: Vec<_> = corners.iter().map(|corner| corner.position).collect();
        let [from, to] = &self.pyramids;
        let ends = self.flow.track_expecting(from, to, &points, expected.cast().into())?;
        let (mut across, mut down): (Vec<f64>, Vec<f64>) = (points.iter().zip(ends))
            .filter_map(|(start, end)| Some(Vector2::from(end.ok()?) - Vector2::from(*start)))
            .map(|shift| (f64::from(shift.x), f64::from(shift.y)))
            .unzip();
        Ok((across.len() >= MIN_POINTS).then(|| match self.rule {
            FlowRule::Median => Vector2::new(median(&mut across), median(&mut down)),
            FlowRule::MeanHorizontal => {
                Vector2::new(across.iter().sum::<f64>() / across.len() as f64, 0.0)
            }
        }))
    }
}

/// The middle one of `values`, of which there must be some.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1
}
