#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("mcap"), |bytes: &[u8]| {
    perception_fuzz::files::mcap(bytes)
});
