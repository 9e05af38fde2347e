//! Tracks through one camera's images. Boxes come on every third frame, here from the simulator's
//! truth, and optical flow carries them through the others.

use perception::Detection;
use perception::camera::{ImagePipeline, Source};
use perception::sim::{StereoConfig, StereoSim};

fn main() -> anyhow::Result<()> {
    let mut pipeline = ImagePipeline::builder().build()?;
    for (index, frame) in StereoSim::new(StereoConfig::crossings(0))?.take(12).enumerate() {
        let visible = frame.objects.iter().filter(|object| object.visible_share > 0.5);
        let boxes = visible.filter_map(|object| Some(Detection::new(object.image_box?).into()));
        let source = if index % 3 == 0 { Source::Sightings(boxes.collect()) } else { Source::Flow };
        let tracks = pipeline.process_from(frame.time, frame.left.view(), source)?;
        let columns =
            tracks.iter().map(|track| format!("{}: {:.0}", track.id, track.shape.center().x));
        println!("{} s: {}", frame.time, columns.collect::<Vec<_>>().join(", "));
    }
    Ok(())
}
