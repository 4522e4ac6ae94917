//! Which programs the official tools of a heuristic contest have, by their sources.

use std::fs;
use std::path::Path;

/// How a folder named `src` is stored inside a problem. Cargo would take its parent for a member of
/// the workspace. The copy that is built has the real name again.
pub const STORED_SRC: &str = "_src";

/// What a folder of tools offers.
#[derive(Clone, Copy)]
pub struct ContestTools {
    /// The binary that scores an output: `vis` or `score`.
    pub scorer: Option<&'static str>,
    /// Its `tester`, which may be the contest's or a contestant's own.
    pub tester: Option<Tester>,
}

/// A program that runs the solution.
#[derive(Clone, Copy)]
pub struct Tester {
    /// Whether it takes the input's path before the solution's command, as in the oldest contests.
    pub takes_input_path: bool,
    /// Whether its source starts another program, as an official one must.
    pub starts_a_program: bool,
    /// Whether the tools' README tells of it, if there is a README.
    pub is_in_readme: Option<bool>,
}

impl ContestTools {
    /// For tools as they were downloaded, or as they are stored.
    pub fn read(folder: &Path) -> Self {
        let text = |path: &str| {
            fs::read(folder.join(path))
                .ok()
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let source =
            |path: &str| ["src", STORED_SRC].iter().find_map(|src| text(&format!("{src}/{path}")));
        let binary = |name: &str| {
            source(&format!("bin/{name}.rs")).or_else(|| source(&format!("bin/{name}/main.rs")))
        };
        let readme = ["README.md", "README.html"].into_iter().find_map(text);
        let tester = binary("tester").map(|code| Tester {
            takes_input_path: code.contains("<input> <command>"),
            starts_a_program: [code, source("lib.rs").unwrap_or_default()]
                .iter()
                .any(|code| code.contains("Command")),
            is_in_readme: readme.map(|readme| readme.contains("tester")),
        });
        ContestTools {
            scorer: ["vis", "score"].into_iter().find(|name| binary(name).is_some()),
            tester,
        }
    }

    /// Whether the tools alone show that the problem is interactive.
    pub fn are_surely_interactive(&self) -> bool {
        self.tester.is_some_and(|tester| self.scorer.is_none() || tester.is_in_readme == Some(true))
    }
}
