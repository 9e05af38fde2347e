//! Each benchmark's rules: what counts, what is ignored and what is excused.

pub mod kitti;
pub mod mot;

/// One frame's rows.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameRows<'a, T, R> {
    /// The frame's number.
    pub frame: u64,
    /// Its rows of the truth, in the order given.
    pub truth: Vec<&'a T>,
    /// Its rows of the results, in the order given.
    pub results: Vec<&'a R>,
}

/// Groups rows, each with its frame number and in any order, into the frames that have any, in rising
/// order. It is the first step of a benchmark's rules, your own included.
pub fn by_frame<'a, T: 'a, R: 'a>(
    truth: impl IntoIterator<Item = (u64, &'a T)>,
    results: impl IntoIterator<Item = (u64, &'a R)>,
) -> impl Iterator<Item = FrameRows<'a, T, R>> {
    let (mut truth, mut results) = (in_order(truth), in_order(results));
    std::iter::from_fn(move || {
        let next = [truth.peek().map(|row| row.0), results.peek().map(|row| row.0)];
        let frame = next.into_iter().flatten().min()?;
        Some(FrameRows {
            frame,
            truth: take(&mut truth, frame),
            results: take(&mut results, frame),
        })
    })
}

type Rows<T> = std::iter::Peekable<std::vec::IntoIter<(u64, T)>>;

fn in_order<T>(rows: impl IntoIterator<Item = (u64, T)>) -> Rows<T> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|row| row.0);
    rows.into_iter().peekable()
}

fn take<T>(rows: &mut Rows<T>, frame: u64) -> Vec<T> {
    std::iter::from_fn(|| rows.next_if(|row| row.0 == frame)).map(|row| row.1).collect()
}
