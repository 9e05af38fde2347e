//! Shares jobs among threads, each with scratch memory of its own.

/// How many jobs can run at once.
pub(crate) fn available() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Runs every job with one of `workers`, which must not be empty.
pub(crate) fn share<Worker: Send, Job>(
    workers: &mut [Worker],
    jobs: impl Iterator<Item = Job> + Send,
    run: impl Fn(&mut Worker, Job) + Sync,
) {
    #[cfg(feature = "threads")]
    if workers.len() > 1 {
        use rayon::prelude::*;
        let jobs = std::sync::Mutex::new(jobs);
        let next = || jobs.lock().ok()?.next();
        return (workers.par_iter_mut())
            .for_each(|worker| std::iter::from_fn(next).for_each(|job| run(worker, job)));
    }
    jobs.for_each(|job| run(&mut workers[0], job));
}
