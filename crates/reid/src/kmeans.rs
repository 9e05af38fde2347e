//! Lloyd's k-means on directions.

use crate::looks::{Looks, cosine};

/// Embeddings of a few people settle in a handful of rounds.
const MAX_ROUNDS: usize = 20;

/// The cluster of each of `points`, by cosine, starting from one of `centres` for each cluster.
pub(crate) fn kmeans(points: &[&[f32]], mut centres: Vec<Vec<f32>>) -> Vec<usize> {
    let mut clusters = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let nearest = |point: &&[f32]| {
            let likeness = centres.iter().map(|centre| cosine(centre, point)).enumerate();
            likeness.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(cluster, _)| cluster)
        };
        let next: Vec<usize> = points.iter().map(nearest).collect();
        if next == clusters {
            break;
        }
        clusters = next;
        let mut means = vec![Looks::default(); centres.len()];
        points.iter().zip(&clusters).for_each(|(point, &cluster)| means[cluster].add(point, 1.0));
        for (centre, looks) in centres.iter_mut().zip(means).filter(|(_, new)| new.count > 0.0) {
            *centre = looks.mean;
        }
    }
    clusters
}
