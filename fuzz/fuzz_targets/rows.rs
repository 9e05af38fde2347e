#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("rows"), |bytes: &[u8]| {
    perception_fuzz::files::rows(bytes)
});
