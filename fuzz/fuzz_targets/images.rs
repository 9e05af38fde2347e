#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("images"), |bytes: &[u8]| {
    perception_fuzz::files::images(bytes)
});
