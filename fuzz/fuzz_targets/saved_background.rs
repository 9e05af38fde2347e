#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("saved_background"), |bytes: &[u8]| {
    perception_fuzz::state::background(bytes)
});
