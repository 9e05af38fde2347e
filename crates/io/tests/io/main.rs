//! Tests of the public interface.

mod camera;
mod clouds;
mod damage;
mod real_files;
mod recordings;
mod rows;
mod scratch;
mod tables;
