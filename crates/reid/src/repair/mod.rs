//! Re-identification with hindsight, after section 4.4 of Lal's stereo thesis (2023).

mod join;
mod piece;

use std::collections::HashMap;

use perception_core::{SettingError, Timestamp, TrackId};

use self::piece::{Piece, Sight};
use crate::glimpse::common_length;
use crate::looks::{LikenessScale, Looks};
use crate::{EmbeddingLength, Glimpse, MatchConfig};

/// A track unseen for longer than this many seconds, and two frames, may have come back as somebody else.
const DOUBTFUL_GAP: f64 = 0.35;

/// Mends the ids of a whole recording.
///
/// Tracks are cut where they were hidden, and where k-means finds that their crops are of one person
/// before and of another after. The pieces are then linked by looks and path, surest links first.
/// Last, k-means seeded with the stable identities gathers the scraps that are left.
#[derive(Clone, Debug)]
pub struct Repair {
    matching: MatchConfig,
}

impl Repair {
    /// Checks the settings.
    pub fn new(matching: MatchConfig) -> Result<Self, SettingError> {
        matching.check()?;
        Ok(Self { matching })
    }

    /// The person's id for each glimpse of each frame. Frames come in order of time. Ids count from 1
    /// in order of first appearance, and none is twice in a frame, even if a track's was.
    pub fn run(
        &self,
        frames: &[(Timestamp, Vec<Glimpse>)],
    ) -> Result<Vec<Vec<TrackId>>, EmbeddingLength> {
        common_length(None, frames.iter().flat_map(|(_, glimpses)| glimpses))?;
        let pieces = unbroken_pieces(frames);
        let scale = learn_scale(&pieces);
        let pieces = pieces.into_iter().flat_map(|piece| piece.split(&scale)).collect();
        let people = join::link(pieces, &scale, &self.matching);
        let mut people = join::gather(people, &scale, &self.matching);
        people.sort_by_key(|person| (person.first().frame, person.first().index));

        let mut ids: Vec<_> = frames.iter().map(|(_, seen)| vec![TrackId(0); seen.len()]).collect();
        for (person, id) in people.iter().zip(1..) {
            person.sights.iter().for_each(|sight| ids[sight.frame][sight.index] = TrackId(id));
        }
        Ok(ids)
    }
}

/// The tracks, cut at their gaps, in order of their first frames.
fn unbroken_pieces(frames: &[(Timestamp, Vec<Glimpse>)]) -> Vec<Piece> {
    let (mut runs, mut open) = (Vec::<Vec<Sight>>::new(), HashMap::<TrackId, usize>::new());
    for (frame, (time, glimpses)) in frames.iter().enumerate() {
        for (index, glimpse) in glimpses.iter().enumerate() {
            let goes_on = |last: &Sight| {
                let is_soon = time.seconds_since(last.place.time) <= DOUBTFUL_GAP;
                last.frame < frame && (is_soon || last.frame + 1 == frame)
            };
            let run =
                open.get(&glimpse.track).filter(|&&run| runs[run].last().is_some_and(goes_on));
            let run = run.copied().unwrap_or_else(|| {
                runs.push(Vec::new());
                runs.len() - 1
            });
            open.insert(glimpse.track, run);
            let (track, place, crop) = (glimpse.track, glimpse.at(*time), glimpse.direction());
            runs[run].push(Sight { frame, index, track, place, crop });
        }
    }
    runs.into_iter().map(Piece::new).collect()
}

/// Compares successive stretches of each piece with each other, and with the pieces seen beside it.
fn learn_scale(pieces: &[Piece]) -> LikenessScale {
    /// The crops in a stretch, and the later pieces that each piece is compared with.
    const FEW: usize = 6;
    let mut scale = LikenessScale::default();
    for (index, piece) in pieces.iter().enumerate() {
        let crops: Vec<_> = piece.crops().collect();
        let stretches: Vec<_> =
            crops.chunks(FEW).map(|few| Looks::of(few.iter().copied())).collect();
        let later = pieces[index + 1..].iter().take(FEW);
        let beside = later.take_while(|other| other.first().frame <= piece.last().frame);
        for (place, stretch) in stretches.iter().enumerate() {
            scale.same.add(stretches.get(place + 1).and_then(|next| stretch.likeness(&next.mean)));
            beside
                .clone()
                .for_each(|other| scale.different.add(stretch.likeness(&other.looks.mean)));
        }
    }
    scale
}
