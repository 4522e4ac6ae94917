//! Adds calls to a problem's spec, unless its author has edited it.

use crate::template::TEMPLATE;
use std::fs;
use std::path::Path;
use workspace::Problem;

pub enum Change {
    None,
    Rewrite(String),
    /// The calls that the author has to add.
    ByHand(Vec<String>),
}

pub fn change(problem: &Problem, calls: &[String]) -> Change {
    let read = |folder: &Path| fs::read(folder.join("spec.rs")).unwrap_or_default();
    let (spec, template) = (read(&problem.folder), read(&problem.root.join(TEMPLATE)));
    let [spec, template] = [&spec, &template].map(|bytes| String::from_utf8_lossy(bytes));
    let code: String = spec.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let missing: Vec<_> = calls
        .iter()
        .filter(|call| !unformatted(&code).contains(&unformatted(call)))
        .cloned()
        .collect();
    match spec.rsplit_once(".run()") {
        _ if missing.is_empty() => Change::None,
        Some((before, after)) if unformatted(&spec) == unformatted(&template) => {
            let lines: String = missing.iter().map(|call| format!("\n        {call}")).collect();
            Change::Rewrite(format!("{}{lines}\n        .run(){after}", before.trim_end()))
        }
        _ => Change::ByHand(missing),
    }
}

/// Without what an editor or rustfmt may change, and the paths that a `use` makes needless.
fn unformatted(code: &str) -> String {
    let is_kept = |letter: &char| !letter.is_whitespace() && *letter != '\u{FEFF}';
    code.chars().filter(is_kept).collect::<String>().replace("judge::", "").replace(",)", ")")
}
