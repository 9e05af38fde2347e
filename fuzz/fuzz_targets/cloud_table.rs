#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("cloud_table"), |bytes: &[u8]| {
    perception_fuzz::files::cloud_table(bytes)
});
