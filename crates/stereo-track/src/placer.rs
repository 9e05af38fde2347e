//! From a sighting in the left image to a figure in space.

use perception_core::nalgebra::{Matrix3, Vector2, Vector3, Vector4};
use perception_core::{
    Box3, Class, ImageBox, ImageView, Mask, Plane, SettingError, Sighting, check_range,
};
use serde::{Deserialize, Serialize};
use stereo_geom::{FootPoint, Locator, LocatorConfig, StereoNoise, StereoRig};

use crate::{Figure, Place, Silhouette};

/// The length, width and height that a car is given where only one side of it shows.
pub(crate) const CAR: [f64; 3] = [4.0, 1.7, 1.5];
/// The depth over which a car's visible surface is sought.
const CAR_THICKNESS: f64 = 0.8;
/// How much farther than that a car's middle lies: between its half width and its half length.
const CAR_BEHIND_SURFACE: f64 = 1.0;
/// How far a measured centre wanders as limbs swing and parts are hidden, as a share of the
/// object's longer side; and the least of that side.
const WANDER: (f64, f64) = (0.12, 0.7);
/// Legs are hidden if the feet are lower than the box by this share of its height.
const HIDDEN_LEGS: f64 = 0.15;
/// The most that a person's head is above the ground. A box that would be taller is not of someone standing there.
const TALLEST: f64 = 2.2;
/// The share of a box through which the background can show while somebody stands in it.
const SEEN_THROUGH: f64 = 0.6;
/// The height over the width of the thesis's boxes.
const THESIS_ASPECT: f64 = 3.0;

/// How an object's depth is read from the disparities under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CenterRule {
    /// The dominant depth, moved from the visible surface to the middle of the body.
    #[default]
    Dominant,
    /// The thesis's: the mean of all the mask's points.
    Mean,
}

/// How a person's box is corrected from their foot point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BoxRule {
    /// A box whose legs are hidden is drawn down to the feet.
    #[default]
    HiddenLegs,
    /// The thesis's: a box carried by flow ends at the feet, and is three times as high as wide.
    ThreeToOne,
    /// Boxes stay as they are.
    Keep,
}

/// The settings of a [`Placer`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlacerConfig {
    /// How depth is read.
    pub center: CenterRule,
    /// How boxes are corrected.
    pub boxes: BoxRule,
    /// Objects nearer than this many metres are dropped.
    pub min_depth: f64,
}

/// Gives sightings a place in the rig's axes, a mask if they lack one, and a box that reaches the feet.
#[derive(Clone, Debug)]
pub struct Placer {
    rig: StereoRig,
    config: PlacerConfig,
    people: Locator,
    vehicles: Locator,
}

impl Placer {
    /// Checks the settings.
    pub fn new(rig: StereoRig, config: PlacerConfig) -> Result<Self, SettingError> {
        check_range("min_depth", config.min_depth, 0.0..=1e3)?;
        let thick = LocatorConfig { thickness: CAR_THICKNESS, ..LocatorConfig::default() };
        Ok(Self {
            people: Locator::new(rig.clone(), LocatorConfig::default())?,
            vehicles: Locator::new(rig.clone(), thick)?,
            rig,
            config,
        })
    }

    /// The figure of `sighting`, which gains a mask from the disparity if it has none. The figure
    /// has no place if nothing under it has a depth, and is `None` if it is too near.
    pub fn place(
        &mut self,
        sighting: &mut Sighting,
        disparity: ImageView<f32>,
        ground: Option<&Plane>,
        is_carried: bool,
    ) -> Option<Figure> {
        let place = match (sighting.body, self.config.center) {
            (Some(body), CenterRule::Dominant) => {
                Some(Place { is_sure: true, ..self.measured(body) })
            }
            _ => self.locate(sighting, disparity, ground),
        };
        if place
            .is_some_and(|place| self.rig.left().depth(place.body.center) < self.config.min_depth)
        {
            return None;
        }
        let mut image_box = sighting.detection.shape;
        let is_person = matches!(sighting.detection.class, Class::Pedestrian | Class::Unknown);
        if let Some((place, ground)) = place.zip(ground).filter(|_| is_person) {
            let corrected = self.corrected(&image_box, &place, ground, is_carried);
            image_box = corrected.map_or(image_box, |area| ImageBox {
                bottom: area.bottom.min(disparity.height() as f64).max(area.top),
                ..area
            });
        }
        let silhouette = sighting.mask.as_ref().and_then(|mask| Silhouette::of(mask, &image_box));
        Some(Figure { image_box, silhouette, place, flow: None })
    }

    /// The place of an object whose centre is at `depth` behind the middle of `area`. Its size is
    /// what the box spans there.
    pub fn at_depth(&self, area: &ImageBox, depth: f64, class: &Class) -> Place {
        let center = self.rig.center() + self.rig.ray(area.center()) * depth;
        let [width, height] =
            [area.width(), area.height()].map(|side| side * depth / self.rig.focal_length());
        let size = if *class == Class::Car { CAR } else { [width, width, height] };
        self.measured(Box3::new(center, size, 0.0))
    }

    /// Whether the view passes through where `body` should be, so that it cannot be there. If most
    /// of that view is blocked or has no depth, it may be.
    pub fn is_seen_through(&self, body: &Box3, disparity: ImageView<f32>) -> bool {
        let Some(area) = self.rig.left().project_box(body) else { return false };
        let behind =
            self.rig.disparity(self.rig.left().depth(body.center) + body.size.max()) as f32;
        let clear =
            Silhouette::from_fn(&area, |x, y| disparity.known(x, y).is_some_and(|it| it < behind));
        clear
            .is_some_and(|clear| Silhouette::FULL.share_inside(&area, &clear, &area) > SEEN_THROUGH)
    }

    fn measured(&self, body: Box3) -> Place {
        let camera = self.rig.left();
        let stereo = camera.project(body.center).and_then(|pixel| {
            let disparity = self.rig.disparity(camera.depth(body.center));
            self.rig.triangulate(pixel, disparity, StereoNoise::default())
        });
        let wander = WANDER.0 * body.size.xy().max().max(WANDER.1);
        let own =
            Matrix3::from_diagonal(&Vector3::new(wander, wander, 3.0 * wander).map(|s| s * s));
        Place::new(body, own + stereo.map_or(Matrix3::identity(), |point| point.covariance))
    }

    fn locate(
        &mut self,
        sighting: &mut Sighting,
        disparity: ImageView<f32>,
        ground: Option<&Plane>,
    ) -> Option<Place> {
        let (area, class) = (sighting.detection.shape, &sighting.detection.class);
        let locator = if *class == Class::Car { &mut self.vehicles } else { &mut self.people };
        let found = match &sighting.mask {
            Some(mask) => locator.in_mask(disparity, mask, ground),
            None => locator.in_box(disparity, &area, ground),
        }?;
        let mask = sighting.mask.get_or_insert_with(|| {
            Mask::from_fn(disparity.size(), &area, |x, y| {
                found.disparities.contains(&disparity[(x, y)])
            })
        });
        let center = match self.config.center {
            CenterRule::Dominant => found.center.position,
            CenterRule::Mean => self.mean_point(mask, disparity)?,
        };
        let mut body = self.at_depth(&area, self.rig.left().depth(center), class).body;
        body.center = Vector3::new(center.x, center.y, body.center.z);
        if *class == Class::Car {
            body.center += center.xy().normalize().push(0.0) * CAR_BEHIND_SURFACE;
        }
        // Something that stands on the ground reaches down to it, whether or not that part shows.
        let floor = ground.map(|ground| ground.z_at(body.center.x, body.center.y));
        if let Some(floor) = floor.filter(|floor| (0.3..TALLEST).contains(&(body.top() - floor))) {
            (body.center.z, body.size.z) = (floor.midpoint(body.top()), body.top() - floor);
        }
        Some(self.measured(body))
    }

    fn mean_point(&self, mask: &Mask, disparity: ImageView<f32>) -> Option<Vector3<f64>> {
        let points = mask.pixels().filter_map(|(x, y)| {
            self.rig.position(Vector2::new(x as f64, y as f64), disparity.known(x, y)?.into())
        });
        let sum: Vector4<f64> = points.map(|point| point.push(1.0)).sum();
        (sum.w > 0.0).then(|| sum.xyz() / sum.w)
    }

    fn corrected(
        &self,
        area: &ImageBox,
        place: &Place,
        ground: &Plane,
        is_carried: bool,
    ) -> Option<ImageBox> {
        let bottom = FootPoint::under(&self.rig, ground, place.body.center)?.left.y;
        let stands = ground.height_of(place.body.center) + place.body.size.z / 2.0 < TALLEST;
        match self.config.boxes {
            BoxRule::HiddenLegs if stands && bottom > area.bottom + HIDDEN_LEGS * area.height() => {
                Some(ImageBox { bottom, ..*area })
            }
            BoxRule::ThreeToOne if is_carried && bottom > area.top => {
                let (width, height) = ((bottom - area.top) / THESIS_ASPECT, bottom - area.top);
                Some(ImageBox::from_corner(area.center().x - width / 2.0, area.top, width, height))
            }
            _ => None,
        }
    }
}
