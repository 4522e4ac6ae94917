//! Tells a source file from a program that can be run as it is.

use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// The languages that checkers, generators and other programs can be built from.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    /// `.rs`
    Rust,
    /// `.cpp`, `.cc`, `.cxx`, `.c++` or `.C`
    Cpp,
    /// `.c`
    C,
    /// `.py`
    Python,
}

impl Language {
    /// The language of a file, unless it is missing, of another kind, or a script that runs itself.
    pub fn of(path: &Path) -> Option<Self> {
        let runs_itself = || shebang(path).is_some_and(|line| !line.ends_with("\r\n"));
        Self::by_extension(path).filter(|_| path.is_file() && !runs_itself())
    }

    /// The language that a file's name says.
    pub fn by_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        match extension.to_lowercase().as_str() {
            // To compilers and to package formats, a capital C is C++.
            _ if extension == "C" => Some(Language::Cpp),
            "rs" => Some(Language::Rust),
            "cpp" | "cc" | "cxx" | "c++" => Some(Language::Cpp),
            "c" => Some(Language::C),
            "py" => Some(Language::Python),
            _ => None,
        }
    }
}

/// Refuses a script with CRLF line endings, whose interpreter the system would not find.
pub fn check_script(path: &Path) -> Result<()> {
    ensure!(
        !shebang(path).is_some_and(|line| line.ends_with("\r\n")),
        "{} has Windows line endings (CRLF), so its `#!` line cannot be run; save it with LF",
        path.display()
    );
    Ok(())
}

/// Whether a file is Python 2, by its extension, its `#!` line, or words that Python 3 lacks.
pub fn is_python_2(path: &Path) -> bool {
    let has_extension =
        |wanted: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    let text = has_extension("py").then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let interpreter = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let is_print_statement = |line: &str| {
        line.trim_start()
            .strip_prefix("print ")
            .is_some_and(|rest| !rest.trim_start().starts_with('('))
    };
    let has_old_words = text.contains("raw_input(")
        || text.contains("xrange(")
        || text.lines().any(is_print_statement);
    has_extension("py2")
        || interpreter.contains("python2")
        || interpreter.contains("pypy2")
        || (has_old_words && !interpreter.contains('3'))
}

/// The `#!` line of an executable file.
fn shebang(path: &Path) -> Option<String> {
    path.metadata().ok().filter(system::unix::is_executable)?;
    let mut line = String::new();
    BufReader::new(File::open(path).ok()?.take(512)).read_line(&mut line).ok()?;
    (line.starts_with("#!/") || line.starts_with("#! ")).then_some(line)
}
