//! Finds objects in a rendered street: `detecting [MODEL]`. Without a model, a stand-in for a
//! network of your own proposes the true boxes, and the tiles are still cut and joined.

use anyhow::{Result, anyhow};
use perception::image_detect::{ImageDetector, Labels, ModelError, Network, Profile, Wanted};
use perception::sim::{StereoConfig, StereoSim};
use perception::{Class, Detector, ImageBox, ImageSize, ImageView, Shot, Sighting, models};

struct People(Vec<ImageBox>);

impl Network for People {
    fn profile(&self) -> Profile {
        let wanted = Wanted { labels: Labels::Own(vec![Class::Pedestrian]), min_score: 0.5 };
        Profile { input: ImageSize::new(416, 416), wanted, max_overlap: 0.5, tiles: 1 }
    }

    fn propose(
        &mut self,
        _: ImageView<[u8; 3]>,
        tile: &ImageBox,
        wanted: &Wanted,
    ) -> Result<Vec<Sighting>, ModelError> {
        let parts = self.0.iter().map(|person| person.intersection(tile));
        Ok(parts.filter_map(|part| wanted.detection(0, 1.0, part)).map(Sighting::from).collect())
    }
}

fn main() -> Result<()> {
    let frame = StereoSim::new(StereoConfig::default())?.step();
    let people = frame.objects.iter().filter(|object| object.track.class == Class::Pedestrian);
    let stand_in = People(people.filter_map(|person| person.image_box).collect());
    let mut detector: Box<dyn Detector> = match std::env::args_os().nth(1) {
        Some(model) => models::detector(model)?,
        None => Box::new(ImageDetector::new(stand_in, &Default::default())?),
    };
    for sighting in
        detector.detect(&Shot::new(frame.left.view())).map_err(|error| anyhow!(error))?
    {
        let (class, shape) = (sighting.detection.class, sighting.detection.shape);
        println!("{class} at column {:.0}, {:.0} pixels high", shape.center().x, shape.height());
    }
    Ok(())
}
