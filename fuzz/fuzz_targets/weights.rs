#![no_main]

libfuzzer_sys::fuzz_target!(init: perception_fuzz::start("weights"), |bytes: &[u8]| {
    perception_fuzz::weights::fuzz(bytes)
});
