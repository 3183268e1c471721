//! The agent's options, which must also survive being written out again.

#![no_main]

use racewit_trace::launch::AgentOptions;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(options) = text.parse::<AgentOptions>() {
        assert_eq!(options.to_string().parse(), Ok(options));
    }
});
