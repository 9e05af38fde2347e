//! A stretch of frames taken to show one person, and how a false join in it is found.

use perception_core::TrackId;

use crate::glimpse::Waypoint;
use crate::kmeans::kmeans;
use crate::looks::{LikenessScale, Looks};

/// The fewest crops on each side of a cut.
const MIN_CROPS: usize = 3;
/// The log-odds of being one person below which two halves are cut apart. A cut in error costs
/// little, since linking can undo it.
const CUT_EVIDENCE: f64 = -1.0;

/// One glimpse, and where it is in the input.
#[derive(Clone, Debug)]
pub(super) struct Sight {
    pub frame: usize,
    pub index: usize,
    pub track: TrackId,
    pub place: Waypoint,
    pub crop: Option<Vec<f32>>,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// At least one, with rising frames.
    pub sights: Vec<Sight>,
    pub looks: Looks,
}

impl Piece {
    pub fn new(sights: Vec<Sight>) -> Self {
        let looks = Looks::of(sights.iter().filter_map(|sight| sight.crop.as_deref()));
        Self { sights, looks }
    }

    pub fn first(&self) -> &Sight {
        &self.sights[0]
    }

    pub fn last(&self) -> &Sight {
        &self.sights[self.sights.len() - 1]
    }

    pub fn crops(&self) -> impl Iterator<Item = &[f32]> {
        self.sights.iter().filter_map(|sight| sight.crop.as_deref())
    }

    /// Takes in a piece that shares no frame with it.
    pub fn absorb(&mut self, other: Self) {
        self.looks.add(&other.looks.mean, other.looks.count);
        let place = self.sights.partition_point(|sight| sight.frame < other.first().frame);
        self.sights.splice(place..place, other.sights);
    }

    /// The piece, cut wherever its person changes.
    pub fn split(self, scale: &LikenessScale) -> Vec<Self> {
        let (mut whole, mut open) = (Vec::new(), vec![self]);
        while let Some(mut piece) = open.pop() {
            match piece.change_of_person(scale) {
                Some(cut) => {
                    let later = piece.sights.split_off(cut);
                    open.extend([later, piece.sights].map(Self::new));
                }
                None => whole.push(piece),
            }
        }
        whole
    }

    /// The sight that best parts the two k-means clusters of the crops in time, if what comes before
    /// it and what comes after look like two people.
    fn change_of_person(&self, scale: &LikenessScale) -> Option<usize> {
        let crops: Vec<_> = self.crops().collect();
        let last_cut = crops.len().checked_sub(MIN_CROPS).filter(|&cut| cut >= MIN_CROPS)?;
        let mean = |crops: &[&[f32]]| Looks::of(crops.iter().copied());
        let seeds = vec![mean(&crops[..MIN_CROPS]).mean, mean(&crops[last_cut..]).mean];
        let clusters = kmeans(&crops, seeds);
        // How far the first cluster leads the second among the crops before each cut.
        let leads = clusters.iter().scan(0_i64, |lead, &cluster| {
            *lead += if cluster == 0 { 1 } else { -1 };
            Some(*lead)
        });
        let cuts = (1..).zip(leads).filter(|(cut, _)| (MIN_CROPS..=last_cut).contains(cut));
        let (cut, _) = cuts.max_by_key(|(_, lead)| *lead)?;
        let likeness = mean(&crops[..cut]).likeness(&mean(&crops[cut..]).mean);
        if scale.evidence(likeness) >= CUT_EVIDENCE {
            return None;
        }
        let mut embedded = (0..).zip(&self.sights).filter(|(_, sight)| sight.crop.is_some());
        let (before, after): (usize, usize) = (embedded.nth(cut - 1)?.0, embedded.next()?.0);
        Some((before + after).div_ceil(2))
    }
}
