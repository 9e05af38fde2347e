#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("las"), |bytes: &[u8]| {
    perception_fuzz::files::las(bytes)
});
