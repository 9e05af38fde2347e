//! ONNX models by their path, on small files whose answers are known.
#![cfg(feature = "onnx")]

mod detectors;
mod embedders;
mod onnx_file;
