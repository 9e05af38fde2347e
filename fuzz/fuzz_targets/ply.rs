#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("ply"), |bytes: &[u8]| {
    perception_fuzz::files::ply(bytes)
});
