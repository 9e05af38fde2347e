//! The rows of a table in an SQLite 3 file, in the order of their ids.

use std::collections::HashMap;
use std::path::Path;

use crate::bytes::Bytes;
use crate::window::Window;
use crate::{Error, MAX_FILE_BYTES, Result};

const FILE_HEADER_BYTES: usize = 100;
const INTERIOR_PAGE: u8 = 5;
const LEAF_PAGE: u8 = 13;
const LOG_HEADER_BYTES: u64 = 32;
const FRAME_HEADER_BYTES: u64 = 24;

pub(super) struct Database {
    file: Window,
    /// The write-ahead log that a killed recorder leaves, and where each page's newest copy is in it.
    log: Option<(Window, HashMap<u32, u64>)>,
    page_size: u64,
    /// The bytes of a page that hold content.
    usable: usize,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = Window::open(path)?;
        let header = file.at(0, FILE_HEADER_BYTES as u64)?;
        // Big-endian, but with 1 for 65,536.
        let page_size = u64::from(header[16]) << 8 | u64::from(header[17]) << 16;
        if !(header.starts_with(b"SQLite format 3\0")
            && page_size.is_power_of_two()
            && page_size >= 512)
        {
            return Err(Error::invalid(path, "not an SQLite 3 database"));
        }
        let usable = page_size as usize - usize::from(header[20]);
        let mut log_path = path.as_os_str().to_owned();
        log_path.push("-wal");
        let log = Path::new(&log_path).exists().then(|| read_log(log_path.as_ref(), page_size));
        Ok(Self { file, log: log.transpose()?, page_size, usable })
    }

    /// Starts on the table of that name, if there is one.
    pub fn table(&mut self, name: &str) -> Result<Option<Table>> {
        let mut schema = self.table_at(1);
        while schema.advance(self, |_| true)? {
            if let [Value::Run(b"table"), Value::Run(found), _, Value::Integer(root)] =
                columns(&schema.row)
                && found == name.as_bytes()
            {
                return Ok(Some(self.table_at(root as u32)));
            }
        }
        Ok(None)
    }

    fn table_at(&self, root: u32) -> Table {
        let bytes = self.file.size + self.log.as_ref().map_or(0, |(log, _)| log.size);
        let pages_left = bytes / self.page_size + 1;
        Table {
            id: 0,
            row: Vec::new(),
            pending: vec![root],
            leaf: Vec::new(),
            cells: Vec::new(),
            pages_left,
        }
    }

    fn page(&mut self, number: u32) -> Result<&[u8]> {
        let offset = u64::from(number.wrapping_sub(1)) * self.page_size;
        let logged = self.log.as_mut().and_then(|(log, pages)| Some((log, *pages.get(&number)?)));
        let (file, offset) = logged.unwrap_or((&mut self.file, offset));
        file.at(offset, self.usable as u64)
    }

    fn damaged(&self, page: u32) -> Error {
        self.file.damaged(u64::from(page.saturating_sub(1)) * self.page_size)
    }
}

/// Finds the pages of the transactions that were committed.
fn read_log(path: &Path, page_size: u64) -> Result<(Window, HashMap<u32, u64>)> {
    let mut log = Window::open(path)?;
    let (mut committed, mut open) = (HashMap::new(), Vec::new());
    let salt = log.at(16, 8).map(<[u8]>::to_vec).unwrap_or_default();
    let mut offset = LOG_HEADER_BYTES;
    while let Ok(frame) = log.at(offset, FRAME_HEADER_BYTES + page_size)
        && frame[8..16] == salt
    {
        open.extend(Bytes::big(frame).u32().map(|page| (page, offset + FRAME_HEADER_BYTES)));
        if frame[4..8] != [0; 4] {
            committed.extend(open.drain(..));
        }
        offset += FRAME_HEADER_BYTES + page_size;
    }
    Ok((log, committed))
}

/// A walk through a table's B-tree.
pub(super) struct Table {
    /// The current row's id.
    pub id: i64,
    /// The current row, for [`columns`].
    pub row: Vec<u8>,
    /// Pages still to visit, the next one last.
    pending: Vec<u32>,
    leaf: Vec<u8>,
    /// The leaf's number and the offset of each row still to read, the next one last.
    cells: Vec<(u32, usize)>,
    /// A sound table has no page twice; this ends a loop in a damaged one.
    pages_left: u64,
}

impl Table {
    /// Moves to the next row that is `wanted`, judging by its first few dozen bytes.
    pub fn advance(
        &mut self,
        database: &mut Database,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<bool> {
        loop {
            if let Some((leaf, offset)) = self.cells.pop() {
                let cell = Cell::parse(&self.leaf, offset).ok_or_else(|| database.damaged(leaf))?;
                if wanted(cell.local) {
                    cell.local.clone_into(&mut self.row);
                    let Cell { id, size, overflow, .. } = cell;
                    self.id = id;
                    return self.read_overflow(database, overflow, size).map(|()| true);
                }
            } else if let Some(number) = self.pending.pop() {
                self.spend_page(database, number)?;
                self.enter(number, database.page(number)?)
                    .ok_or_else(|| database.damaged(number))?;
            } else {
                return Ok(false);
            }
        }
    }

    fn spend_page(&mut self, database: &Database, number: u32) -> Result<()> {
        if number == 0 || self.pages_left == 0 || self.pending.len() > 1 << 20 {
            return Err(database.damaged(number));
        }
        self.pages_left -= 1;
        Ok(())
    }

    fn enter(&mut self, number: u32, page: &[u8]) -> Option<()> {
        let mut header = Bytes::big(page).at(if number == 1 { FILE_HEADER_BYTES } else { 0 })?;
        let (kind, count) = (header.at(0)?.u8()?, usize::from(header.at(3)?.u16()?));
        header.take(8)?;
        match kind {
            INTERIOR_PAGE => self.pending.push(header.u32()?),
            LEAF_PAGE => page.clone_into(&mut self.leaf),
            _ => return None,
        }
        for offset in header.take(2 * count)?.as_chunks().0.iter().rev() {
            let offset = usize::from(u16::from_be_bytes(*offset));
            match kind {
                LEAF_PAGE => self.cells.push((number, offset)),
                _ => self.pending.push(Bytes::big(page).at(offset)?.u32()?),
            }
        }
        Some(())
    }

    fn read_overflow(&mut self, database: &mut Database, mut next: u32, size: usize) -> Result<()> {
        while self.row.len() < size {
            self.spend_page(database, next)?;
            let (link, content) = database.page(next)?.split_at(4);
            self.row.extend_from_slice(&content[..content.len().min(size - self.row.len())]);
            next = Bytes::big(link).u32().unwrap_or(0);
        }
        Ok(())
    }
}

/// A row as its leaf holds it.
struct Cell<'a> {
    id: i64,
    size: usize,
    local: &'a [u8],
    /// The page on which the rest begins.
    overflow: u32,
}

impl<'a> Cell<'a> {
    fn parse(leaf: &'a [u8], offset: usize) -> Option<Self> {
        let mut bytes = Bytes::big(leaf).at(offset)?;
        let size = varint(&mut bytes).filter(|&size| size <= MAX_FILE_BYTES)? as usize;
        let id = varint(&mut bytes)? as i64;
        // The split is defined in "B-tree Pages" of SQLite's file format.
        let (most, least) = (leaf.len() - 35, (leaf.len() - 12) * 32 / 255 - 23);
        if size <= most {
            return Some(Self { id, size, local: bytes.take(size)?, overflow: 0 });
        }
        let filling = least + (size - least) % (leaf.len() - 4);
        let local = bytes.take(if filling <= most { filling } else { least })?;
        Some(Self { id, size, local, overflow: bytes.u32()? })
    }
}

fn varint(bytes: &mut Bytes) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = bytes.u8()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(bytes.u8()?))
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Integer(i64),
    /// Text or a blob.
    Run(&'a [u8]),
    /// Null, a float, or what the row lacks.
    Other,
}

/// The first `N` values of a row.
pub(super) fn columns<const N: usize>(row: &[u8]) -> [Value<'_>; N] {
    let mut types = Bytes::big(row);
    let mut body = varint(&mut types).and_then(|size| Bytes::big(row).at(size as usize));
    std::array::from_fn(|_| {
        let value = body.as_mut().and_then(|body| value(varint(&mut types)?, body));
        value.unwrap_or(Value::Other)
    })
}

fn value<'a>(serial_type: u64, body: &mut Bytes<'a>) -> Option<Value<'a>> {
    Some(match serial_type {
        1..=6 => {
            let bytes = body.take([1, 2, 3, 4, 6, 8][serial_type as usize - 1])?;
            let sign = i64::from(bytes[0] as i8 >> 7);
            Value::Integer(bytes.iter().fold(sign, |value, &byte| value << 8 | i64::from(byte)))
        }
        7 => body.take(8).map(|_| Value::Other)?,
        8 | 9 => Value::Integer(serial_type as i64 - 8),
        12.. => Value::Run(body.take((serial_type as usize - 12) / 2)?),
        _ => Value::Other,
    })
}
