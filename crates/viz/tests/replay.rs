//! What the page and the picture hold.

use base64::prelude::{BASE64_STANDARD, Engine};
use perception_core::{
    Box3, Class, Image, ImageSize, Origin, Point, Scan, StereoCalibration, Timestamp, Track,
    TrackId,
};
use perception_viz::{Moment, Replay, Thumbnail};
use serde_json::Value;

struct Page {
    html: String,
    header: Value,
    numbers: Vec<u8>,
}

impl Page {
    fn of(replay: &Replay) -> Self {
        let mut html = Vec::new();
        replay.write_html(&mut html).unwrap();
        let html = String::from_utf8(html).unwrap();
        let script = |id: &str| {
            let from_tag = html.split_once(&format!("<script id=\"{id}\"")).unwrap().1;
            from_tag.split_once('>').unwrap().1.split_once("</script>").unwrap().0
        };
        let header = serde_json::from_str(script("header")).unwrap();
        let numbers = BASE64_STANDARD.decode(script("numbers")).unwrap();
        Self { html, header, numbers }
    }
}

fn scan(points: &[Point], frame: u64) -> Scan<'_> {
    Scan::new(points, Timestamp::from_seconds(frame as f64 / 10.0))
}

fn person(id: u64, center: [f64; 3]) -> Track {
    Track {
        class: Class::Pedestrian,
        ..Track::new(TrackId(id), Box3::new(center, [0.6, 0.6, 1.8], 0.0))
    }
}

#[test]
fn a_long_crowded_recording_makes_a_bounded_page_that_spans_all_of_it() {
    let points: Vec<_> = (0..3000).map(|index| [index as f32 * 0.01, 1.0, 0.0]).collect();
    let foreground: Vec<u32> = (0..2500).collect();
    let mut replay = Replay::new("an hour");
    for frame in 0..36_000 {
        let tracks: Vec<_> = (0..17).map(|it| person(frame + it, [it as f64, 0.0, 0.0])).collect();
        replay.push(&Moment::new(&scan(&points, frame), &tracks).with_foreground(&foreground));
    }
    let page = Page::of(&replay);
    assert!(page.html.len() < 20_000_000, "{}", page.html.len());
    let last = page.header["frames"].as_array().unwrap().last().unwrap();
    assert!(last[0].as_f64().unwrap() > 3598.0);
    assert!(last[1] == 17 && last[2][1].as_u64().unwrap() > 200, "{last}");
}

#[test]
fn a_long_film_is_thinned_evenly_and_an_empty_picture_does_no_harm() {
    let size = ImageSize::new(1400, 400);
    let speckled = Image::from_fn(size, |x, y| [((x * x * 31 + y * y * 17) % 251) as u8; 3]);
    let camera = StereoCalibration::ideal(size, 700.0, 0.5).left_camera();
    let empty = Image::filled(ImageSize::new(0, 5), [0; 3]);
    let thumbnails = [empty, speckled].map(|image| Thumbnail::new(image.view()));
    let mut replay = Replay::new("film");
    for frame in 0..3000 {
        replay.push(&Moment::new(&scan(&[], frame), &[]));
        replay.push_picture(|| thumbnails[usize::from(frame > 0)].clone(), camera, []);
    }
    let page = Page::of(&replay);
    assert!((8_000_000..16_500_000).contains(&page.html.len()), "{}", page.html.len());
    let pictures = page.header["pictures"].as_array().unwrap();
    let last = pictures.last().unwrap();
    assert!(pictures.len() < 1000 && last["seconds"].as_f64().unwrap() > 295.0);
    assert_eq!(last["size"], serde_json::json!([1400, 400]));
}

#[test]
fn map_coordinates_and_large_ids_lose_nothing_even_after_an_empty_frame() {
    let mut replay = Replay::new("map");
    replay.push(&Moment::new(&scan(&[], 0), &[]));
    let tracks = [person(u64::MAX, [500_012.345, 6_200_000.0, 40.0])];
    let origin = Origin::Sensor([500_000.25, 6_200_000.0, 44.0].into());
    replay.push(&Moment::new(&scan(&[[1.0, 2.0, 3.0]], 1), &tracks).with_origin(origin));
    let page = Page::of(&replay);
    let x = f32::from_le_bytes(page.numbers.as_chunks().0[3]);
    assert!((page.header["anchor"][0].as_f64().unwrap() + f64::from(x) - 500_012.345).abs() < 1e-5);
    assert_eq!(page.header["ids"][0], u64::MAX.to_string());
}

#[test]
fn names_stay_text() {
    let name = "</script><b>R&D \"yard\" {header} <!--";
    let tracks = [Track { class: Class::from_name(name), ..person(1, [0.0; 3]) }];
    let mut replay = Replay::new(name);
    replay.push(&Moment::new(&scan(&[], 0), &tracks));
    let page = Page::of(&replay);
    assert_eq!([&page.header["title"], &page.header["classes"][0]["name"]], [name, name]);
    assert!(!page.html.contains("<b>") && !page.html.contains("innerHTML"));
}

#[test]
fn a_passer_by_whom_the_filter_missed_is_not_in_the_backdrop() {
    let mut replay = Replay::new("wall");
    for frame in 0..30 {
        let points = [[9.0, 0.0, 0.0], [frame as f32, 5.0, 0.0]];
        replay.push(&Moment::new(&scan(&points, frame), &[]));
    }
    assert_eq!(Page::of(&replay).header["backdrop"][1], 1);
}

#[test]
fn what_cannot_be_drawn_is_left_out() {
    let mut replay = Replay::new("");
    assert_eq!(Page::of(&replay).header["frameCount"], 0);
    let points = [[f32::NAN; 3], [1e30, 0.0, 0.0], [1.0, 0.0, 0.0]];
    let tracks = [person(1, [f64::NAN; 3]), person(2, [1e300, -1e300, 0.0])];
    for frame in [5, 2] {
        replay.push(&Moment::new(&scan(&points, frame), &tracks).with_foreground(&[0, 1, 2, 99]));
        #[cfg(feature = "overview")]
        assert_eq!(replay.overview().width(), 1600);
    }
    let last = &Page::of(&replay).header["frames"][1];
    assert_eq!([&last[0], &last[1], &last[2][1]], [0.0, 1.0, 1.0]);
}

#[cfg(feature = "overview")]
#[test]
fn the_picture_shows_a_track_in_its_class_colour() {
    let coloured_pixels = |replay: &Replay| {
        let colour = perception_viz::class_colour(&Class::Pedestrian);
        replay.overview().pixels().iter().filter(|pixel| **pixel == colour).count()
    };
    let mut replay = Replay::new("walk");
    assert_eq!(coloured_pixels(&replay), 0);
    for frame in 0..20 {
        replay.push(&Moment::new(
            &scan(&[], frame),
            &[person(1, [5e6 + 0.2 * frame as f64, 0.0, 0.0])],
        ));
    }
    assert!(coloured_pixels(&replay) > 500);
}
