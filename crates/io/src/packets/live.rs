//! The sweeps that arrive at a UDP port.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use perception_core::{Frame, Timestamp};
use socket2::SockRef;

use super::assembler::Assembler;
use crate::recording::Tally;
use crate::{Error, OpenOptions, Result, Stopper};

/// Sweeps that may wait for the consumer: enough to ride out a pause, too few to fall behind.
const QUEUE: usize = 4;
/// How often a quiet receiver looks whether it was stopped.
const POLL: Duration = Duration::from_millis(50);
/// A sweep that hears nothing for this long is delivered as it is.
const SILENCE: Duration = Duration::from_millis(500);
/// A quarter of a second from the fastest sensor. The system may grant less.
const SOCKET_BUFFER_BYTES: usize = 8 << 20;
/// Packets after which a port where none was a sensor's is an error: a few seconds' worth.
const PATIENCE: u64 = 2000;

#[derive(Default)]
struct Queue {
    items: VecDeque<Result<Frame>>,
    is_closed: bool,
}

/// What the receiving thread shares with the consumer.
#[derive(Default)]
pub(crate) struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Queue {
    fn is_idle(&mut self) -> bool {
        self.items.is_empty() && !self.is_closed
    }
}

impl Shared {
    /// Whether a sweep, an error or the end comes within `patience`.
    pub fn wait(&self, patience: Duration) -> bool {
        let waited = self.changed.wait_timeout_while(self.lock(), patience, Queue::is_idle);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Live {
    pub address: SocketAddr,
    pub shared: Arc<Shared>,
    stopper: Stopper,
    thread: Option<JoinHandle<()>>,
}

impl Live {
    /// Listens at `address`, which is the part of `url` after the scheme.
    pub fn open(
        url: &Path,
        address: &str,
        options: &OpenOptions,
        tally: Tally,
        stopper: Stopper,
    ) -> Result<Self> {
        let address: SocketAddr = address.trim_end_matches('/').parse().map_err(|_| {
            Error::invalid(
                url,
                "expected an IP address of this machine and a port, as in udp://0.0.0.0:2368",
            )
        })?;
        let assembler = Assembler::new(url, None, options, tally.clone())?;
        let socket = bind(address).map_err(|cause| match cause.kind() {
            ErrorKind::AddrNotAvailable => Error::invalid(
                url,
                "not an address of this machine: give the one that the sensor sends to",
            ),
            _ => Error::io(url)(cause),
        })?;
        let address = socket.local_addr().map_err(Error::io(url))?;
        let shared = Arc::new(Shared::default());
        let mut receiver =
            Receiver { socket, assembler, tally, shared: shared.clone(), stopper: stopper.clone() };
        let name = url.to_owned();
        let thread = thread::Builder::new().name("udp".into()).spawn(move || {
            if let Err(error) = receiver.run(&name) {
                receiver.shared.lock().items.push_back(Err(error));
            }
        });
        Ok(Self { address, shared, stopper, thread: Some(thread.map_err(Error::io(url))?) })
    }
}

fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind(address)?;
    if let IpAddr::V4(group) = address.ip()
        && group.is_multicast()
    {
        socket.join_multicast_v4(&group, &Ipv4Addr::UNSPECIFIED)?;
    }
    // A smaller buffer still works; what it loses is counted.
    let _ = SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER_BYTES);
    socket.set_read_timeout(Some(POLL))?;
    Ok(socket)
}

impl Iterator for Live {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        let queue = self.shared.changed.wait_while(self.shared.lock(), Queue::is_idle);
        queue.unwrap_or_else(PoisonError::into_inner).items.pop_front()
    }
}

/// Waits for the thread, so that the port is free to be opened again.
impl Drop for Live {
    fn drop(&mut self) {
        self.stopper.stop();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Receiver {
    socket: UdpSocket,
    assembler: Assembler,
    tally: Tally,
    shared: Arc<Shared>,
    stopper: Stopper,
}

impl Receiver {
    fn run(&mut self, url: &Path) -> Result<()> {
        // The wall clock is read once, because it may be set back.
        let epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let start = Instant::now();
        let (mut buffer, mut last_heard, mut packets) = (vec![0; 1 << 16], start, 0);
        while !self.stopper.is_stopped() {
            let sweep = match self.socket.recv_from(&mut buffer) {
                Ok((size, sender)) => {
                    last_heard = Instant::now();
                    packets += 1;
                    if packets == PATIENCE {
                        self.assembler.check_heard()?;
                    }
                    let arrival =
                        Timestamp::from_nanos((epoch + (last_heard - start)).as_nanos() as i64);
                    self.assembler.push(sender.ip().to_canonical(), &buffer[..size], arrival)
                }
                Err(error) if !is_pause(&error) => return Err(Error::io(url)(error)),
                Err(_) if last_heard.elapsed() > SILENCE => self.assembler.flush(),
                Err(_) => None,
            };
            sweep.into_iter().for_each(|sweep| self.deliver(sweep));
        }
        Ok(())
    }

    fn deliver(&self, sweep: Frame) {
        let mut queue = self.shared.lock();
        if queue.items.len() == QUEUE {
            queue.items.pop_front();
            self.tally.count(|skipped| skipped.dropped += 1);
        }
        queue.items.push_back(Ok(sweep));
        self.shared.changed.notify_one();
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.changed.notify_one();
    }
}

fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}
