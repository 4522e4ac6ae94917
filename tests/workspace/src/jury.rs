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

/// An accepted solution of the latest revision that can be built here.
pub fn accepted_solution(problem: &ProblemDir) -> Option<PathBuf> {
    let revisions = [JURY.into()].into_iter().chain((2..).map(|number| format!("{JURY}-{number}")));
    let latest = revisions
        .map(|name| problem.folder.join(name))
        .take_while(|folder| folder.is_dir())
        .last()?;
    let paths = fs::read_dir(latest.join(ACCEPTED)).ok()?.flatten().map(|entry| entry.path());
    let ranked =
        paths.filter(|path| path.is_file() && !crate::is_python_2(path)).filter_map(|path| {
            Some((
                LANGUAGES
                    .iter()
                    .position(|&language| Language::by_extension(&path) == Some(language))?,
                path,
            ))
        });
    ranked.min().map(|(_, path)| path)
}
