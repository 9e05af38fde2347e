//! Images, masks, cameras and planes.
