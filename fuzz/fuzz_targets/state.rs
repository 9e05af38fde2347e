#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("state"), |bytes: &[u8]| {
    perception_fuzz::state::fuzz(bytes)
});
