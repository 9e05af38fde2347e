#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("pcd"), |bytes: &[u8]| {
    perception_fuzz::files::pcd(bytes)
});
