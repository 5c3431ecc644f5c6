//! The `hoplet` binary.

// A command's future nests those of all that it calls, which is too deep for a release build with the default limit.
#![recursion_limit = "256"]

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By default the allocator keeps freed memory for a second. Under load, that is some 60 MB of buffers for clicks.
const PURGE_DELAY_MILLISECONDS: std::ffi::c_long = 10;

#[tokio::main]
async fn main() -> ExitCode {
    mimalloc::option_set(
        mimalloc::sys::mi_option_purge_delay,
        PURGE_DELAY_MILLISECONDS,
    );
    hoplet::run().await
}
