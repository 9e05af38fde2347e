#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("saved_tracks"), |bytes: &[u8]| {
    perception_fuzz::state::tracks(bytes)
});
