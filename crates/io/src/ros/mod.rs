//! PointCloud2 messages in ROS bags.

#[cfg(feature = "ros1")]
mod bag1;
#[cfg(any(feature = "ros1", feature = "mcap"))]
mod chunked;
mod compression;
#[cfg(feature = "sqlite")]
mod db3;
mod decoder;
#[cfg(any(feature = "ros1", feature = "mcap"))]
mod lz4;
#[cfg(feature = "mcap")]
mod mcap;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use perception_core::{Frame, Timestamp};

use self::decoder::Decoder;
use crate::recording::{Container, Tally};
use crate::{Error, OpenOptions, Result};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Topic {
    name: String,
    is_cloud: bool,
}

impl Topic {
    fn new(name: &[u8], kind: &[u8]) -> Self {
        let is_cloud = matches!(kind, b"sensor_msgs/PointCloud2" | b"sensor_msgs/msg/PointCloud2");
        Self { name: String::from_utf8_lossy(name).into(), is_cloud }
    }
}

struct Message<'a> {
    bytes: &'a [u8],
    is_ros1: bool,
    /// When the recorder got it.
    logged: Timestamp,
}

/// One file of a recording.
trait Bag: Send {
    /// Adds its topics, or as many as come before an error. It leaves the bag of no further use.
    fn topics(&mut self, topics: &mut BTreeSet<Topic>) -> Result<()>;

    /// The next message on `topic`, which is the same in every call.
    fn next_message(&mut self, topic: &str) -> Result<Option<Message<'_>>>;
}

fn open_bag(path: &Path) -> Result<Box<dyn Bag>> {
    match Container::of(path) {
        #[cfg(feature = "ros1")]
        Some(Container::Ros1) => Ok(Box::new(chunked::Log::<bag1::Bag1>::open(path)?)),
        #[cfg(feature = "mcap")]
        Some(Container::Mcap) => Ok(Box::new(chunked::Log::<mcap::Mcap>::open(path)?)),
        #[cfg(feature = "sqlite")]
        Some(Container::Sqlite) => Ok(Box::new(db3::Db3::open(path)?)),
        _ => Err(Container::unreadable(path)),
    }
}

fn choose_topic(path: &Path, files: &[PathBuf], wanted: Option<&str>) -> Result<String> {
    let mut topics = BTreeSet::new();
    let mut damage = Ok(());
    for file in files {
        damage = damage.and(open_bag(file).and_then(|mut bag| bag.topics(&mut topics)));
    }
    let names = |clouds: bool| -> Vec<&str> {
        topics.iter().filter(|t| t.is_cloud == clouds).map(|t| t.name.as_str()).collect()
    };
    let clouds = names(true);
    let is_wanted = |name: &&&str| {
        wanted.is_none_or(|wanted| name.trim_start_matches('/') == wanted.trim_start_matches('/'))
    };
    let list = clouds.join(", ");
    let cause = match (&clouds.iter().filter(is_wanted).collect::<Vec<_>>()[..], wanted) {
        ([only], _) => return Ok(only.to_string()),
        _ if clouds.is_empty() => {
            damage?;
            format!("no topic holds PointCloud2; there are: {:.500}", names(false).join(", "))
        }
        ([], Some(wanted)) => {
            format!("no PointCloud2 topic is named {wanted}; there are: {list:.500}")
        }
        _ => format!("several topics hold PointCloud2; choose one with --topic: {list:.500}"),
    };
    Err(Error::invalid(path, cause))
}

/// The clouds on one topic, through all the files of a recording.
pub(crate) struct Clouds {
    files: std::vec::IntoIter<PathBuf>,
    current: Option<(PathBuf, Box<dyn Bag>)>,
    topic: String,
    decoder: Decoder,
}

impl Clouds {
    pub fn open(
        path: &Path,
        files: Vec<PathBuf>,
        options: &OpenOptions,
        tally: Tally,
    ) -> Result<Self> {
        let topic = choose_topic(path, &files, options.topic.as_deref())?;
        let decoder = Decoder::new(options.coordinates, tally);
        Ok(Self { files: files.into_iter(), current: None, topic, decoder })
    }

    /// A bad message costs only itself, and a bad file only the rest of that file.
    fn next_frame(&mut self) -> Result<Option<Frame>> {
        loop {
            let (path, mut bag) = match self.current.take() {
                Some(current) => current,
                None => match self.files.next() {
                    Some(path) => (path.clone(), open_bag(&path)?),
                    None => return Ok(None),
                },
            };
            let Some(message) = bag.next_message(&self.topic)? else { continue };
            let frame = self.decoder.decode(&path, message);
            self.current = Some((path, bag));
            if let Some(frame) = frame? {
                return Ok(Some(frame));
            }
        }
    }
}

impl Iterator for Clouds {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        self.next_frame().transpose()
    }
}
