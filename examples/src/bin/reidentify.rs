//! Gives people their old ids after a two-second blackout that made the tracker start afresh.

use perception::reid::{ColourStripes, Gallery, GalleryConfig, Glimpse};
use perception::sim::{StereoConfig, StereoSim};
use perception::{Detection, TrackId};

fn main() -> anyhow::Result<()> {
    let mut gallery = Gallery::new(GalleryConfig::default())?;
    let camera = StereoSim::new(StereoConfig { rate: 1.0, ..StereoConfig::crossings(0) })?;
    for (second, frame) in camera.take(5).enumerate().filter(|(second, _)| *second != 3) {
        let visible = frame.objects.iter().filter(|object| object.visible_share > 0.8);
        let glimpses: Vec<_> = visible
            .filter_map(|object| {
                let (track, body) =
                    (object.track.id.0 + if second > 3 { 100 } else { 0 }, object.track.shape);
                let looks = ColourStripes
                    .describe(frame.left.view(), &Detection::new(object.image_box?).into());
                Some(
                    Glimpse::new(TrackId(track), body.center.xy(), body.size.z)
                        .with_embedding(looks),
                )
            })
            .collect();
        for (glimpse, person) in glimpses.iter().zip(gallery.identify(frame.time, &glimpses)?) {
            println!("{second} s: track {} is person {person}", glimpse.track);
        }
    }
    Ok(())
}
