#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("ouster_metadata"), |bytes: &[u8]| {
    perception_fuzz::files::ouster_metadata(bytes)
});
