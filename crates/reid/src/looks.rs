//! Embeddings as directions: their cosine, their mean, and what a cosine is worth.

/// The most that looks can say for or against a match, in log-odds. Successive crops share their
/// light and their background, so they are never as telling as their spread suggests.
const MOST_EVIDENCE: f64 = 6.0;

/// The cosine between two embeddings; zero if either has no direction.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let cosine = dot(a, b) / (dot(a, a).sqrt() * dot(b, b).sqrt());
    if cosine.is_finite() { cosine } else { 0.0 }
}

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Scales `vector` to unit length, and says whether it had a direction.
pub(crate) fn normalise(vector: &mut [f32]) -> bool {
    let length = dot(vector, vector).sqrt();
    if length.is_normal() {
        vector.iter_mut().for_each(|value| *value /= length);
    }
    length.is_normal()
}

/// The mean of some unit vectors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Looks {
    pub mean: Vec<f32>,
    pub count: f32,
}

impl Looks {
    pub fn of<'a>(samples: impl IntoIterator<Item = &'a [f32]>) -> Self {
        let mut looks = Self::default();
        samples.into_iter().for_each(|sample| looks.add(sample, 1.0));
        looks
    }

    /// Takes in the mean of `count` more.
    pub fn add(&mut self, mean: &[f32], count: f32) {
        if count == 0.0 {
            return;
        }
        self.count += count;
        self.mean.resize(self.mean.len().max(mean.len()), 0.0);
        let gain = count / self.count;
        self.mean.iter_mut().zip(mean).for_each(|(own, new)| *own += gain * (new - *own));
    }

    /// The cosine to another mean, if both are of something.
    pub fn likeness(&self, other: &[f32]) -> Option<f64> {
        (self.count > 0.0 && !other.is_empty()).then(|| cosine(&self.mean, other).into())
    }
}

/// Learns what a cosine means for this embedder and this crowd, with no labels: the crops of one
/// track are of one person, and tracks seen together are of two. Among people in uniform the two
/// kinds of cosine are alike, and looks then count for nothing.
#[derive(Clone, Debug)]
pub(crate) struct LikenessScale {
    pub same: Spread,
    pub different: Spread,
}

impl Default for LikenessScale {
    /// Between what colour stripes and OSNet give on PETS09.
    fn default() -> Self {
        Self { same: Spread::guess(0.88, 0.07), different: Spread::guess(0.6, 0.12) }
    }
}

impl LikenessScale {
    /// The log-odds that looks with this cosine are of one person.
    pub fn evidence(&self, cosine: Option<f64>) -> f64 {
        let Some(cosine) = cosine else { return 0.0 };
        let (same, different) = (self.same.deviation(), self.different.deviation());
        let gap = (self.same.mean - self.different.mean).max(0.0);
        let even = self.different.mean + gap * different / (same + different);
        let slope = gap / ((same * same + different * different) / 2.0);
        (slope * (cosine - even)).clamp(-MOST_EVIDENCE, MOST_EVIDENCE)
    }
}

/// A running mean and variance that forget.
#[derive(Clone, Debug)]
pub(crate) struct Spread {
    mean: f64,
    variance: f64,
    count: f64,
}

impl Spread {
    /// The samples that a first guess is worth, and the most that are remembered.
    const COUNTS: (f64, f64) = (10.0, 2000.0);
    /// Keeps a perfectly steady embedder from making every small change decisive.
    const LEAST_DEVIATION: f64 = 0.03;

    fn guess(mean: f64, deviation: f64) -> Self {
        Self { mean, variance: deviation * deviation, count: Self::COUNTS.0 }
    }

    pub fn add(&mut self, value: Option<f64>) {
        let Some(value) = value else { return };
        self.count = (self.count + 1.0).min(Self::COUNTS.1);
        let step = value - self.mean;
        self.mean += step / self.count;
        self.variance += (step * (value - self.mean) - self.variance) / self.count;
    }

    fn deviation(&self) -> f64 {
        self.variance.sqrt().max(Self::LEAST_DEVIATION)
    }
}
