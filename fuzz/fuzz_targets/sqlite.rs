#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("sqlite"), |bytes: &[u8]| {
    perception_fuzz::files::sqlite(bytes)
});
