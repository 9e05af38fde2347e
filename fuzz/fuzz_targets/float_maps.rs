#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("float_maps"), |bytes: &[u8]| {
    perception_fuzz::files::float_maps(bytes)
});
