//! Joins pieces into people.

use perception_assign::{Goal, Pair, Solver};

use super::piece::{Piece, Sight};
use crate::MatchConfig;
use crate::kmeans::kmeans;
use crate::looks::LikenessScale;

/// The log-odds that the tracker's own word adds to a link.
const SAME_TRACK: f64 = 2.0;
/// How much more than the least evidence each round of linking asks for. Sure links are made first,
/// so that doubtful ones are judged on more crops.
const ROUNDS: [f64; 3] = [4.0, 2.0, 0.0];
/// An identity seen for this many seconds is stable.
const STABLE: f64 = 2.0;

fn path(matching: &MatchConfig, from: &Sight, to: &Sight) -> Option<f64> {
    let path = matching.path_evidence(&from.place, &to.place).filter(|_| from.frame < to.frame)?;
    Some(path + if from.track == to.track { SAME_TRACK } else { 0.0 })
}

/// Chains pieces end to start, by the best one-to-one matching of ends with starts.
pub(super) fn link(
    mut pieces: Vec<Piece>,
    scale: &LikenessScale,
    matching: &MatchConfig,
) -> Vec<Piece> {
    let mut solver = Solver::new();
    for extra in ROUNDS {
        pieces.sort_by_key(|piece| piece.first().frame);
        let mut pairs = Vec::new();
        for (row, earlier) in pieces.iter().enumerate() {
            let end = earlier.last();
            let after = pieces.partition_point(|piece| piece.first().frame <= end.frame);
            let soon = pieces.iter().enumerate().skip(after).take_while(|(_, later)| {
                later.first().place.time.seconds_since(end.place.time) <= matching.max_absence
            });
            pairs.extend(soon.filter_map(|(column, later)| {
                let path = path(matching, end, later.first())?;
                let looks = scale.evidence(earlier.looks.likeness(&later.looks.mean));
                Some(Pair::new(row, column, -path - looks))
            }));
        }
        let goal = Goal::Below(-matching.min_evidence - extra);
        let links = solver.sparse(pieces.len(), pieces.len(), &pairs, goal);
        let links = links.expect("every pair is of two pieces");
        let mut loose: Vec<_> = pieces.drain(..).map(Some).collect();
        for start in 0..loose.len() {
            let Some(mut chain) = loose[start].take() else { continue };
            let rest = std::iter::successors(links.column_of(start), |&row| links.column_of(row));
            rest.filter_map(|next| loose[next].take()).for_each(|next| chain.absorb(next));
            pieces.push(chain);
        }
    }
    pieces
}

/// Gives each short-lived piece to the stable identity in whose k-means cluster it falls, if it
/// fits into one of that identity's gaps. Otherwise it is an impostor, and keeps an id of its own.
/// `pieces` come in order of their first frames, as [`link`] leaves them.
pub(super) fn gather(
    pieces: Vec<Piece>,
    scale: &LikenessScale,
    matching: &MatchConfig,
) -> Vec<Piece> {
    // Only the stable identities that have not yet ended can have a gap round a piece.
    let (mut people, mut open) = (Vec::<Piece>::new(), Vec::<usize>::new());
    for piece in pieces {
        open.retain(|&host| people[host].last().frame > piece.first().frame);
        if piece.last().place.time.seconds_since(piece.first().place.time) >= STABLE {
            open.push(people.len());
            people.push(piece);
            continue;
        }
        let hosts: Vec<(usize, f64)> = (open.iter())
            .filter_map(|&host| Some((host, fits_gap(&people[host], &piece, matching)?)))
            .collect();
        let seeds = hosts.iter().map(|&(host, _)| people[host].looks.mean.clone());
        let host = likeliest_cluster(&piece, seeds.collect()).map(|cluster| hosts[cluster]);
        let looks = |host: usize| scale.evidence(people[host].looks.likeness(&piece.looks.mean));
        match host.filter(|&(host, path)| path + looks(host) >= matching.min_evidence) {
            Some((host, _)) => people[host].absorb(piece),
            None => people.push(piece),
        }
    }
    people
}

/// The seed whose k-means cluster takes most of the crops of `scrap`, if there is a seed.
fn likeliest_cluster(scrap: &Piece, seeds: Vec<Vec<f32>>) -> Option<usize> {
    let points: Vec<_> = scrap.crops().chain(seeds.iter().map(Vec::as_slice)).collect();
    let clusters = (!seeds.is_empty()).then(|| kmeans(&points, seeds.clone()))?;
    let own = &clusters[..clusters.len() - seeds.len()];
    (0..seeds.len()).max_by_key(|cluster| own.iter().filter(|own| *own == cluster).count())
}

/// The mean evidence of the paths into and out of `scrap`, if it lies within one gap of `host`.
fn fits_gap(host: &Piece, scrap: &Piece, matching: &MatchConfig) -> Option<f64> {
    let next = host.sights.partition_point(|sight| sight.frame < scrap.first().frame);
    let into = path(matching, &host.sights[next.checked_sub(1)?], scrap.first())?;
    Some(into.midpoint(path(matching, scrap.last(), host.sights.get(next)?)?))
}
