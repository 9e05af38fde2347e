//! Accuracy runs and timings of the image networks.
