//! The statement and the solutions that an import keeps beside a problem.

use crate::Language;
use crate::problem::ProblemDir;
use std::fs;
use std::path::PathBuf;

/// Their folder. A later revision's is `jury-2`, and so on.
pub const JURY: &str = "jury";
/// Within that, the folder of the solutions that get full points.
pub const ACCEPTED: &str = "solutions/accepted";

/// The fastest come first.
const LANGUAGES: [Language; 4] = [Language::Cpp, Language::Rust, Language::C, Language::Python];

/// The accepted solutions of the latest revision that may be built here, with the fastest languages first.
pub fn accepted_solutions(problem: &ProblemDir) -> Vec<PathBuf> {
    let revisions = [JURY.into()].into_iter().chain((2..).map(|number| format!("{JURY}-{number}")));
    let latest =
        revisions.map(|name| problem.folder.join(name)).take_while(|folder| folder.is_dir()).last();
    let entries =
        latest.and_then(|folder| fs::read_dir(folder.join(ACCEPTED)).ok()).into_iter().flatten();
    let rank = |path: PathBuf| {
        let language = LANGUAGES.iter().position(|&it| Language::by_extension(&path) == Some(it));
        let rank = if path.is_dir() { LANGUAGES.len() } else { language? };
        (!crate::is_python_2(&path)).then_some((rank, path))
    };
    let mut ranked: Vec<_> = entries.flatten().filter_map(|entry| rank(entry.path())).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, path)| path).collect()
}
