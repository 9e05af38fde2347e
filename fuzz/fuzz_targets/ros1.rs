#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("ros1"), |bytes: &[u8]| {
    perception_fuzz::files::ros1(bytes)
});
