#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("point_cloud2"), |bytes: &[u8]| {
    perception_fuzz::files::point_cloud2(bytes)
});
