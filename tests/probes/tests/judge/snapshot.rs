//! Whole reports, held to the files in `snapshots/`. `UPDATE_SNAPSHOTS=1` writes those afresh.

use regex_lite::Regex;
use std::cell::RefCell;
use std::path::Path;
use std::{env, fs, thread};

/// What differs from run to run, and what stands for it.
const VARYING: [(&str, &str); 6] = [
    // Messages that cross may be recorded in either order.
    (r"(?m)^( {7}(solution|judge   |\(no messages).*\n)+", "       [messages]\n"),
    (r" +\d+ ms +\d+\.\d MB", "  [usage]"),
    (r"/\S*/a problem \w+", "[problem]"),
    (r"/\S*/upsolve-\w+/", "[scratch]/"),
    (r"' \(\d+\) panicked", "' panicked"),
    (r"\.rs:\d+(:\d+)?", ".rs:[line]"),
];

thread_local! {
    /// Each test has a thread of its own, and one file for all of its reports.
    static REPORTS: RefCell<String> = const { RefCell::new(String::new()) };
}

#[track_caller]
pub fn check(code: i32, report: &str) {
    let steady = VARYING.iter().fold(report.to_owned(), |text, (pattern, stand_in)| {
        Regex::new(pattern).unwrap().replace_all(&text, *stand_in).into()
    });
    let (earlier, entry) = (REPORTS.take(), format!("{steady}--- exit code {code}\n"));
    REPORTS.set(format!("{earlier}{entry}"));
    let name = thread::current().name().unwrap().replace("::", "/");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/snapshots/{name}.txt"));
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        return workspace::write_whole(&path, (earlier + &entry).as_bytes()).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap_or_default();
    let expected = stored.strip_prefix(&earlier).unwrap();
    assert!(expected.starts_with(&entry), "{} has:\n{expected}\nbut got:\n{entry}", path.display());
}
