//! `stereo-objects FOLDER FIRST_SCENE SCENES`: renders streets, and writes what the built-in stereo
//! detector would classify in them as `FOLDER/<class>/<scene>/<n>.pcd`, for `perception train classifier`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use perception::camera::stereo_clusterer;
use perception::pointnet::PointClassifier;
use perception::sim::{Actor, Kind, Mount, StereoConfig, StereoFrame, StereoSim, WorldConfig};
use perception::stereo_geom::{GroundConfig, GroundEstimator, SemiGlobalMatcher, StereoRig};
use perception::stereo_track::{Candidate, CloudConfig, CloudDetector};
use perception::{Class, Depth};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Keeps these streets apart from those that are scored.
const FIRST_SEED: u64 = 1 << 32;
/// Who is put in view, and how far each stays from the others in metres.
const CAST: [(Kind, f64); 9] = [
    (Kind::Adult, 0.4),
    (Kind::Adult, 0.4),
    (Kind::Adult, 0.4),
    (Kind::Child, 0.4),
    (Kind::Child, 0.4),
    (Kind::Bicycle, 1.0),
    (Kind::Car, 2.4),
    (Kind::Dog, 0.6),
    (Kind::Bin, 0.5),
];

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [folder, first, count] = &args[..] else {
        bail!("usage: stereo-objects FOLDER FIRST_SCENE SCENES")
    };
    let (clusterer, classifier) =
        (Box::new(stereo_clusterer()), Box::new(PointClassifier::embedded()));
    let mut detector = CloudDetector::new(CloudConfig::default(), clusterer, classifier)?;
    let mut matcher = SemiGlobalMatcher::default();
    for scene in (first.parse::<u64>()?..).take(count.parse()?) {
        let mut camera = StereoSim::new(street(FIRST_SEED + scene))?;
        let (calibration, Some(frame)) = (&camera.calibration(), camera.next()) else { continue };
        let disparity =
            matcher.compute(frame.left.to_gray().view(), frame.right.to_gray().view())?;
        let ground = GroundEstimator::new(StereoRig::new(calibration)?, GroundConfig::default())?
            .update(disparity.view());
        let depth = Depth {
            disparity: disparity.view(),
            calibration,
            ground: ground.map(|ground| ground.plane),
        };
        for (number, candidate) in
            detector.candidates(&depth).map_err(|error| anyhow!(error))?.iter().enumerate()
        {
            let Some(class) = label(candidate, &frame) else { continue };
            let folder = Path::new(folder).join(class.name()).join(scene.to_string());
            std::fs::create_dir_all(&folder)?;
            perception::io::write_pcd(folder.join(format!("{number}.pcd")), &candidate.cloud, &[])?;
        }
    }
    Ok(())
}

/// A camera of some baseline, height and noise, somewhere on a street, with a crowd before it.
fn street(seed: u64) -> StereoConfig {
    let mut rng = StdRng::seed_from_u64(seed);
    let mount = Mount {
        position: [rng.random_range(-30.0..10.0), rng.random_range(-4.0..4.0)],
        yaw: rng.random_range(-0.5..0.5),
        tilt: rng.random_range(-0.02..0.06),
        ..Mount::at_height(rng.random_range(1.2..2.2))
    };
    let (mut actors, mut taken) = (Vec::new(), Vec::<[f64; 3]>::new());
    for _ in 0..rng.random_range(10..40) {
        let &(kind, radius) = CAST.choose(&mut rng).unwrap_or(&CAST[0]);
        let (range, bearing) =
            (rng.random_range(3.0 + 3.0 * radius..30.0), mount.yaw + rng.random_range(-0.7..0.7));
        let (x, y) =
            (mount.position[0] + range * bearing.cos(), mount.position[1] + range * bearing.sin());
        if y.abs() > 7.5 || taken.iter().any(|[a, b, other]| (x - a).hypot(y - b) < radius + other)
        {
            continue;
        }
        taken.push([x, y, radius]);
        // Most traffic runs along the street.
        let turn =
            if radius > 0.9 && rng.random_bool(0.6) { 0.0 } else { rng.random_range(-1.6..1.6) };
        let speed = rng.random_range(0.01..1.8) * if rng.random() { 1.0 } else { -1.0 };
        let next = [1.0, x + speed * f64::cos(turn), y + speed * f64::sin(turn)];
        actors.push(Actor::new(kind, [[0.0, x, y], next]));
    }
    // Parked cars are scenery, and would be labelled as such.
    let world = WorldConfig { actors, parked_cars: false, ..WorldConfig::empty_street() };
    let (baseline, noise) = (rng.random_range(0.35..0.6), rng.random_range(1.0..9.0));
    StereoConfig { seed, baseline, noise, mount, world, ..StereoConfig::default() }
}

/// The class of the actor who has most of the candidate's pixels, or `Other` if actors have next to none.
fn label(candidate: &Candidate, frame: &StereoFrame) -> Option<Class> {
    let mut counts = BTreeMap::new();
    for owner in candidate.pixels.iter().filter_map(|&[x, y]| frame.owners[(x, y)]) {
        *counts.entry(owner).or_insert(0) += 1;
    }
    let (owner, count) = counts.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default();
    match f64::from(count) / candidate.pixels.len() as f64 {
        ..0.1 => Some(Class::Other),
        0.35.. => Some(frame.objects[owner as usize].track.class.clone()),
        _ => None,
    }
}
