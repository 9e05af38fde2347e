//! The matcher and its filters written plainly, for images of one strip.

use perception_core::{DisparityMap, GrayImage, Image};
use stereo_geom::{Paths, SgmConfig};

fn clamped(image: &GrayImage, x: i32, y: i32) -> u8 {
    image[(
        x.clamp(0, image.width() as i32 - 1) as usize,
        y.clamp(0, image.height() as i32 - 1) as usize,
    )]
}

fn census(image: &GrayImage) -> GrayImage {
    Image::from_fn(image.size(), |x, y| {
        let around = (0..9)
            .filter(|&i| i != 4)
            .map(|i| clamped(image, x as i32 + i % 3 * 2 - 2, y as i32 + i / 3 * 2 - 2));
        around.fold(0, |code, other| {
            code << 1 | u8::from(i32::from(other) + 1 < i32::from(image[(x, y)]))
        })
    })
}

/// Whole disparities, with no texture check or speckle filter.
pub fn disparities(left: &GrayImage, right: &GrayImage, config: &SgmConfig) -> DisparityMap {
    let (width, height, count) = (left.width() as i32, left.height() as i32, config.disparities);
    let place = |x: i32, lane: usize| x - config.min_disparity - lane as i32;
    let (left_codes, right_codes) = (census(left), census(right));
    let costs = Image::from_fn(left.size(), |x, y| {
        let cost = |lane: usize| {
            let window = (0..9).map(|i| (x as i32 + i % 3 - 1, y as i32 + i / 3 - 1));
            let distances = window.map(|(x, y)| {
                (clamped(&left_codes, x, y) ^ clamped(&right_codes, place(x, lane), y)).count_ones()
            });
            if (0..width).contains(&place(x as i32, lane)) { distances.sum::<u32>() / 4 } else { 6 }
        };
        (0..count).map(cost).collect::<Vec<_>>()
    });

    let mut totals = costs.clone();
    let all = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
    let is_used = |&(dx, dy): &(i32, i32)| match config.paths {
        Paths::Three => dx * dy == 0 && dy >= 0,
        Paths::Four => dx * dy == 0,
        Paths::Five => dy >= 0,
        Paths::Eight => true,
    };
    for (dx, dy) in all.into_iter().filter(is_used) {
        let mut path = costs.clone();
        let along = |i: i32, step: i32, length: i32| if step < 0 { length - 1 - i } else { i };
        for (x, y) in
            (0..width * height).map(|i| (along(i % width, dx, width), along(i / width, dy, height)))
        {
            let Some(mut before) = path.get((x - dx) as usize, (y - dy) as usize).cloned() else {
                continue;
            };
            let floor = *before.iter().min().unwrap();
            if (dx, dy) == (1, 0) {
                (0..count)
                    .filter(|&lane| place(x - 1, lane) < 3)
                    .for_each(|lane| before[lane] = floor);
            }
            let contrast = u32::from(config.edge_contrast);
            let edge =
                u32::from(clamped(left, x, y).abs_diff(clamped(left, x - dx, y - dy)).min(63));
            let (step, jump) = (u32::from(config.step_penalty), u32::from(config.jump_penalty));
            let jump =
                if contrast == 0 { jump } else { step.max(jump * contrast / (contrast + edge)) };
            for lane in 0..count {
                let beside = before[lane.saturating_sub(1)].min(before[(lane + 1).min(count - 1)]);
                let added = before[lane].min(beside + step).min(floor + jump) - floor;
                path[(x as usize, y as usize)][lane] += added;
                totals[(x as usize, y as usize)][lane] +=
                    if dx * dy == 0 { added } else { added / 2 };
            }
        }
    }

    let winners = totals
        .map(|totals| totals.iter().map(|&total| total.min(255)).zip(0usize..).min().unwrap());
    Image::from_fn(left.size(), |x, y| {
        let (least, best) = winners[(x, y)];
        let close = least * ((100 + u32::from(config.uniqueness)) * 1024 / 100) / 1024 + 1;
        let has_rival = close >= 255
            || (0..count).any(|lane| lane.abs_diff(best) > 2 && totals[(x, y)][lane] <= close);
        let claims = (0..)
            .zip(winners.row(y))
            .filter(|(other, (_, lane))| place(*other, *lane) == place(x as i32, best));
        let is_outbid = claims.map(|(_, claim)| claim).min().unwrap().1.abs_diff(best) > 1;
        let is_dropped = least == 255
            || !(0..width).contains(&place(x as i32, best))
            || (config.uniqueness > 0 && has_rival)
            || (config.left_right_check && is_outbid);
        if is_dropped { f32::NAN } else { (config.min_disparity + best as i32) as f32 }
    })
}

pub fn without_speckles(map: &DisparityMap, max_area: usize, max_step: f32) -> DisparityMap {
    Image::from_fn(map.size(), |x, y| {
        let (mut patch, mut done) = (vec![(x, y)], 0);
        while let Some(&(x, y)) = patch.get(done) {
            for next in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
                let is_joined = map
                    .known(next.0, next.1)
                    .is_some_and(|value| (value - map[(x, y)]).abs() <= max_step);
                if is_joined && !patch.contains(&next) {
                    patch.push(next);
                }
            }
            done += 1;
        }
        if patch.len() > max_area { map[(x, y)] } else { f32::NAN }
    })
}
