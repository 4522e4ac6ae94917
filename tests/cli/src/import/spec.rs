//! Gives a problem's spec the package's calls, unless its author has edited it.

use crate::template::{TEMPLATE, checksum};
use std::fs;
use std::path::Path;
use workspace::ProblemDir;

/// The calls that decide how an output is judged.
const JUDGING_CALLS: [&str; 8] = [
    ".compare(",
    ".checker(",
    ".scorer(",
    ".interactor(",
    ".next_pass(",
    ".external_checker(",
    ".external_interactor(",
    ".validator_flags(",
];

pub enum Change {
    Rewrite {
        text: String,
        checksum: String,
    },
    /// The calls that the author has to add, and those that the package has no use for.
    ByHand {
        missing: Vec<String>,
        extra: Vec<String>,
    },
}

/// `written` is the checksum of what the last import wrote. A package that `has_rules` replaces those.
pub fn change(
    problem: &ProblemDir,
    calls: &[String],
    has_rules: bool,
    written: Option<&str>,
) -> Change {
    let read = |folder: &Path| fs::read(folder.join("spec.rs")).unwrap_or_default();
    let (spec, template) = (read(&problem.folder), read(&problem.root.join(TEMPLATE)));
    let [spec, template] = [&spec, &template].map(|bytes| String::from_utf8_lossy(bytes));
    let code: String = spec.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = unformatted(&code);
    let missing: Vec<_> =
        calls.iter().filter(|call| !code.contains(&unformatted(call))).cloned().collect();
    let others = calls.iter().fold(code, |code, call| code.replacen(&unformatted(call), "", 1));
    let extra = JUDGING_CALLS.iter().filter(|call| has_rules && others.contains(*call));
    let extra: Vec<_> = extra.map(|call| format!("{call}…)")).collect();

    let sum = |text: &str| checksum(unformatted(text).as_bytes());
    let is_unedited = unformatted(&spec) == unformatted(&template) || written == Some(&sum(&spec));
    let is_right = missing.is_empty() && extra.is_empty();
    match template.rsplit_once(".run()") {
        Some((before, after)) if is_unedited && !is_right => {
            let lines: String = calls.iter().map(|call| format!("\n        {call}")).collect();
            let text = if calls.is_empty() {
                template.to_string()
            } else {
                format!("{}{lines}\n        .run(){after}", before.trim_end())
            };
            Change::Rewrite { checksum: sum(&text), text }
        }
        _ => Change::ByHand { missing, extra },
    }
}

/// Without what an editor or rustfmt may change, and the paths that a `use` makes needless.
fn unformatted(code: &str) -> String {
    let is_kept = |letter: &char| !letter.is_whitespace() && *letter != '\u{FEFF}';
    code.chars().filter(is_kept).collect::<String>().replace("judge::", "").replace(",)", ")")
}
