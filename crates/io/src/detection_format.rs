use std::path::Path;

use crate::table::{Header, Table, read_table};
use crate::{Result, detections_csv, kitti, mot};

/// The formats that detections and tracks are stored in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DetectionFormat {
    /// See [`kitti`].
    Kitti,
    /// See [`mot`].
    Mot,
    /// See [`detections_csv`].
    Csv,
}

impl DetectionFormat {
    /// Tells a file's format from its first rows; `None` if it has no rows at all.
    pub fn of(path: impl AsRef<Path>) -> Result<Option<Self>> {
        let path = path.as_ref();
        let text = read_table(path)?;
        let mut table = Table::new(path, &text);
        let header = detections_csv::find_header(&mut table);
        let names_kitti_fields = |header: &Header| header.has(&["alpha", "rotationy"]);
        if header.is_some_and(|header| !names_kitti_fields(&header) && !header.has(&["bbleft"])) {
            return Ok(Some(Self::Csv));
        }
        table.skip_titles();
        let Some(row) = table.next_row() else { return Ok(None) };
        match row.len() {
            fields if mot::FIELDS.contains(&fields) => Ok(Some(Self::Mot)),
            fields if fields >= kitti::OBJECT_FIELDS => Ok(Some(Self::Kitti)),
            fields => Err(row.error(format!(
                "{fields} fields are neither KITTI tracking (17 or 18) nor MOTChallenge (6 to 10), \
                 and there is no header such as `frame,x,y,z`"
            ))),
        }
    }
}
