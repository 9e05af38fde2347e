//! ROS 2's tables in an SQLite file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use perception_core::Timestamp;

use super::sqlite::{Database, Table, Value, columns};
use super::{Bag, Message, Topic};
use crate::{Error, Result};

pub(super) struct Db3 {
    path: PathBuf,
    database: Database,
    topics: Vec<(i64, Topic)>,
    messages: Table,
}

impl Db3 {
    pub fn open(path: &Path) -> Result<Self> {
        let mut database = Database::open(path)?;
        let (Some(mut table), Some(messages)) =
            (database.table("topics")?, database.table("messages")?)
        else {
            return Err(Error::invalid(path, "not a ROS 2 bag: it lacks `topics` or `messages`"));
        };
        let mut topics = Vec::new();
        while table.advance(&mut database, |_| true)? {
            if let [_, Value::Run(name), Value::Run(kind)] = columns(&table.row) {
                topics.push((table.id, Topic::new(name, kind)));
            }
        }
        Ok(Self { path: path.into(), database, topics, messages })
    }
}

impl Bag for Db3 {
    fn topics(&mut self, topics: &mut BTreeSet<Topic>) -> Result<()> {
        topics.extend(self.topics.drain(..).map(|(_, topic)| topic));
        Ok(())
    }

    fn next_message(&mut self, wanted: &str) -> Result<Option<Message<'_>>> {
        self.topics.retain(|(_, topic)| topic.is_cloud && topic.name == wanted);
        let is_wanted = |row: &[u8]| match columns(row) {
            [_, Value::Integer(topic)] => self.topics.iter().any(|(id, _)| *id == topic),
            _ => false,
        };
        if !self.messages.advance(&mut self.database, is_wanted)? {
            return Ok(None);
        }
        let [_, _, Value::Integer(nanos), Value::Run(bytes)] = columns(&self.messages.row) else {
            return Err(Error::invalid(&self.path, format!("row {} is damaged", self.messages.id)));
        };
        Ok(Some(Message { bytes, is_ros1: false, logged: Timestamp::from_nanos(nanos) }))
    }
}
