#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("capture"), |bytes: &[u8]| {
    perception_fuzz::files::capture(bytes)
});
