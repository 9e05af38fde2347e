#![doc = include_str!("../README.md")]

mod box_fit;
mod dbscan;
mod disjoint_sets;
mod grid;
mod labels;
mod objects;
mod proximity;
mod range_aware;

pub use box_fit::{box_along, fit_box};
pub use dbscan::{Dbscan, DbscanConfig};
pub use labels::Labels;
pub use objects::{ObjectClusterer, ObjectConfig};
pub use perception_core::{
    Box3, Cluster, Clusterer, Point, Prediction, Scan, SettingError, Timestamp,
};
pub use range_aware::{RangeAwareConfig, RangeAwareDbscan};
