use crate::{DisparityMap, ImageView, StageError};

/// Finds each pixel of a rectified left image in the right one.
pub trait StereoMatcher: Send {
    /// Replaces `disparity` with a map of the left image's size. It is passed in so that its buffer
    /// serves every frame.
    fn match_pair(
        &mut self,
        left: ImageView<u8>,
        right: ImageView<u8>,
        disparity: &mut DisparityMap,
    ) -> Result<(), StageError>;
}
