#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("calibration"), |bytes: &[u8]| {
    perception_fuzz::files::calibration(bytes)
});
