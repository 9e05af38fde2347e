//! `replay.html`: the sources in this folder and the data, in one file.

mod data;

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Replay;

/// In order of dependence; they share one module's scope.
const SCRIPTS: [&str; 8] = [
    include_str!("recording.js"),
    include_str!("camera.js"),
    include_str!("points.js"),
    include_str!("layers.js"),
    include_str!("panel.js"),
    include_str!("site.js"),
    include_str!("film.js"),
    include_str!("player.js"),
];

impl Replay {
    /// Writes a page that plays the recording. It is one file, and fetches nothing.
    pub fn write_html(&self, mut out: impl Write) -> io::Result<()> {
        let (header, numbers) = data::encode(self);
        // With no `<` left in it, no name can end the script element.
        let header = serde_json::to_string(&header)?.replace('<', "\\u003c");
        write!(
            out,
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = SCRIPTS.concat(),
            header = header,
            numbers = BASE64_STANDARD.encode(numbers),
        )
    }
}
