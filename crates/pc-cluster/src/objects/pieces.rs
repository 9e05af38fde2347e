//! Splits groups between the predicted objects that they cover, and joins the groups of each.

use perception_core::road_user::LARGE_CAR;
use perception_core::{Box3, Point};

use super::guide::Guide;
use super::outline::positions;
use super::score::is_spray;
use crate::box_fit::{enclose, fit_members};

/// A group shorter than this, in metres, belongs to a walker who is expected there rather than to a vehicle that is out of sight.
const WALKER_LENGTH: f64 = 1.5;

/// Points that belong together, and the predicted object that they are taken for.
pub(super) struct Piece {
    pub members: Vec<u32>,
    pub guide: Option<usize>,
}

/// A guide, and how many of a group's points fit it best.
#[derive(Clone, Copy, PartialEq)]
struct Claim {
    guide: usize,
    points: usize,
}

/// Hands a group to the guide that claims most of it, or shares it out if confirmed guides each claim `min_points`.
pub(super) fn share_out(
    points: &[Point],
    members: Vec<u32>,
    guides: &[Guide],
    min_points: usize,
    pieces: &mut Vec<Piece>,
) {
    let Some(extent) = enclose(positions(points, &members), 0.0) else { return };
    if is_spray(members.len(), &extent) {
        return;
    }
    let mut claims = claims_on(points, &members, &extent, guides);
    let Some(largest) = claims.iter().copied().max_by_key(|claim| claim.points) else {
        return pieces.push(Piece { members, guide: None });
    };
    let claimed: usize = claims.iter().map(|claim| claim.points).sum();
    let main = &guides[largest.guide];
    claims.retain(|claim| {
        let guide = &guides[claim.guide];
        let is_shred = main.is_vehicle() && *claim != largest && !guide.is_proven();
        guide.confirmed && claim.points >= min_points && !is_shred
    });
    let is_one_car = || {
        main.is_vehicle()
            && claims.iter().all(|claim| guides[claim.guide].may_be_of_vehicle())
            && fits_one_car(points, &members, main.heading())
    };
    if claims.len() < 2 || is_one_car() {
        let guide = (3 * claimed >= members.len()).then_some(largest.guide);
        return pieces.push(Piece { members, guide });
    }
    let first = pieces.len();
    pieces
        .extend(claims.iter().map(|claim| Piece { members: Vec::new(), guide: Some(claim.guide) }));
    for index in members {
        let misfits = claims.iter().map(|claim| guides[claim.guide].misfit(points[index as usize]));
        let best =
            misfits.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(best, _)| best);
        pieces[first + best].members.push(index);
    }
}

/// A claim for each guide near the group that fills `extent`.
fn claims_on(points: &[Point], members: &[u32], extent: &Box3, guides: &[Guide]) -> Vec<Claim> {
    let (center, radius) = (extent.center.xy().cast().into(), extent.size.xy().norm() as f32 / 2.0);
    let mut claims: Vec<_> = (0..guides.len())
        .filter(|&guide| guides[guide].is_near(center, radius))
        .map(|guide| Claim { guide, points: 0 })
        .collect();
    let is_its_walker = |claim: &Claim| {
        let guide = &guides[claim.guide];
        guide.is_walker() && !guide.is_hidden && guide.is_near(center, 0.0)
    };
    if extent.size.xy().max() < WALKER_LENGTH && claims.iter().any(is_its_walker) {
        claims.retain(|claim| !(guides[claim.guide].is_hidden && guides[claim.guide].is_vehicle()));
    }
    if !claims.is_empty() {
        for point in positions(points, members) {
            let fits = claims
                .iter_mut()
                .filter_map(|claim| Some((guides[claim.guide].claim(point)?, claim)));
            if let Some((_, claim)) = fits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                claim.points += 1;
            }
        }
    }
    claims
}

/// Two vehicles that touch are larger than this. The heading may be wrong, so the points' own is tried too.
fn fits_one_car(points: &[Point], members: &[u32], heading: f64) -> bool {
    let fits = |shape: Box3| shape.size.xy() < LARGE_CAR.into();
    enclose(positions(points, members), heading).is_some_and(fits)
        || fit_members(points, members).is_some_and(fits)
}

/// Joins the pieces of each guide to its largest. Those that would make a person too large stay apart.
pub(super) fn join(points: &[Point], mut pieces: Vec<Piece>, guides: &[Guide]) -> Vec<Piece> {
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.members.len()));
    let mut wholes: Vec<Piece> = Vec::with_capacity(pieces.len());
    let mut whole_of_guide = vec![None::<usize>; guides.len()];
    for mut piece in pieces {
        if let Some(guide) = piece.guide {
            match whole_of_guide[guide].map(|whole| &mut wholes[whole].members) {
                Some(whole) if are_one(points, [whole, &piece.members], &guides[guide]) => {
                    whole.append(&mut piece.members);
                    continue;
                }
                Some(_) => piece.guide = None,
                None => whole_of_guide[guide] = Some(wholes.len()),
            }
        }
        wholes.push(piece);
    }
    wholes
}

fn are_one(points: &[Point], [a, b]: [&[u32]; 2], guide: &Guide) -> bool {
    let around = |members| enclose(positions(points, members), guide.shape.yaw);
    let are_abreast = || around(a).zip(around(b)).is_some_and(|(a, b)| guide.are_abreast(&a, &b));
    enclose(positions(points, a).chain(positions(points, b)), guide.shape.yaw)
        .is_some_and(|both| both.size.xy() <= guide.largest())
        && (guide.is_vehicle() || guide.is_driving() || !are_abreast())
}
