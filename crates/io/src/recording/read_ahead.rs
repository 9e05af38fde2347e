//! Work done ahead of its consumer, in order and in bounded memory.

use std::sync::mpsc::sync_channel;
use std::{io, thread};

/// `jobs` mapped through `work`, on `threads` threads that take the jobs in turn, or on demand if
/// that is zero. The threads end when the iterator is dropped.
///
/// These are not rayon's threads, because they spend most of their time blocked on the consumer.
pub(super) fn map<Job: Send + 'static, Output: Send + 'static>(
    jobs: Vec<Job>,
    threads: usize,
    work: impl Fn(Job) -> Output + Clone + Send + 'static,
) -> io::Result<Box<dyn Iterator<Item = Output> + Send>> {
    let count = jobs.len();
    if threads == 0 || count < 2 {
        return Ok(Box::new(jobs.into_iter().map(work)));
    }
    let threads = threads.min(count);
    let mut shares: Vec<Vec<Job>> = (0..threads).map(|_| Vec::new()).collect();
    for (index, job) in jobs.into_iter().enumerate() {
        shares[index % threads].push(job);
    }
    let mut outputs = Vec::new();
    for share in shares {
        let (sender, receiver) = sync_channel(1);
        let work = work.clone();
        thread::Builder::new()
            .name("read-ahead".into())
            .spawn(move || share.into_iter().map(work).try_for_each(|done| sender.send(done)))?;
        outputs.push(receiver);
    }
    Ok(Box::new((0..count).map(move |index| {
        outputs[index % threads].recv().expect("a thread ends early only by panicking")
    })))
}

/// `items`, made on one thread ahead of the caller if `ahead`. The thread ends as in [`map`].
pub(super) fn stream<Item: Send + 'static>(
    mut items: Box<dyn Iterator<Item = Item> + Send>,
    ahead: bool,
) -> io::Result<Box<dyn Iterator<Item = Item> + Send>> {
    if !ahead {
        return Ok(items);
    }
    let (sender, receiver) = sync_channel(1);
    let work = move || drop(items.try_for_each(|item| sender.send(item)));
    let mut thread = Some(thread::Builder::new().name("read-ahead".into()).spawn(work)?);
    Ok(Box::new(std::iter::from_fn(move || {
        let item = receiver.recv().ok();
        if item.is_none() {
            // A panic must not pass for the end of the recording.
            thread.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        item
    })))
}
