//! A file is refused when it is opened, or else read to its end, with as many rows as were announced.

#![no_main]

use std::io::Write;

use hoplet_formats::{ReadOptions, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::tempfile().expect("there is a folder for temporary files");
    file.write_all(bytes).expect("the disk has room");
    let Ok(source) = Source::open(file, &ReadOptions::default()) else {
        return;
    };
    let mut rows = 0;
    let count = |_| {
        rows += 1;
        Ok(())
    };
    source.read_links(count).expect("it was read once");
    source.read_clicks(|_| Ok(())).expect("it was read once");
    assert_eq!(rows, source.rows);
});
