use std::fmt;
use std::str::FromStr;

use perception_core::{ImageSize, SettingError};
use serde::{Deserialize, Serialize};

/// The stereo thesis's two networks: a ResNet, averaged over the crop, under a few dense layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Architecture {
    /// TriNet (Hermans et al. 2017), which knows a person again: crops 128 wide and 256 high, and
    /// layers of 1024 and 128.
    #[default]
    TriNet,
    /// The matcher of detections to predicted boxes: crops of 64 by 64, and layers of 512, 256 and 256.
    Siamese,
}

impl Architecture {
    /// The size that crops are stretched to.
    pub fn crop(self) -> ImageSize {
        match self {
            Self::TriNet => ImageSize::new(128, 256),
            Self::Siamese => ImageSize::new(64, 64),
        }
    }

    /// The widths of the hidden dense layers.
    pub fn hidden(self) -> &'static [usize] {
        match self {
            Self::TriNet => &[1024],
            Self::Siamese => &[512, 256],
        }
    }

    /// The numbers in one embedding.
    pub fn length(self) -> usize {
        match self {
            Self::TriNet => 128,
            Self::Siamese => 256,
        }
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TriNet => "trinet",
            Self::Siamese => "siamese",
        })
    }
}

impl FromStr for Architecture {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        ([Self::TriNet, Self::Siamese].into_iter())
            .find(|known| known.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| SettingError::new("architecture", name, "trinet or siamese"))
    }
}
