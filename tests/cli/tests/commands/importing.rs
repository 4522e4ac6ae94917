//! Packages of official tests.

use crate::{DOUBLE, Sandbox, WRONG, finish};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

const TESTLIB_CHECKER: &str = "#include \"testlib.h\"\n#include <fstream>\n\
    int main(int, char **argv) { int found; std::ifstream(argv[2]) >> found; return found != ANSWER; }";
const KATTIS: [(&str, &str); 5] = [
    (
        "problem.yaml",
        "problem_format_version: 2025-09\nname: {sv: Dubbel, en: 'Say \"2\"\\'}\nlimits: {time_limit: 1.1, memory: 64}",
    ),
    ("data/sample/1.in", "1"),
    ("data/sample/1.ans", "2"),
    ("data/secret/src/1.in", "21"),
    ("data/secret/src/1.ans", "42"),
];
const POLYGON: &str = r#"<problem short-name="twice"><names><name language="russian" value="Два &amp; два"/></names>
    <judging input-file="" output-file="stdout"><testset name="tests">
    <time-limit>1500</time-limit><memory-limit>134217728</memory-limit>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test sample="true"/><test points="5"/></tests></testset></judging>
    <assets><checker><source path="files/check.cpp"/></checker></assets></problem>"#;

impl Sandbox {
    pub fn package(&self, folder: &str, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, text)| self.write(&format!("{folder}/{path}"), text));
    }

    /// A text that starts with `->` is a symbolic link.
    pub fn zip(&self, name: &str, files: &[(impl AsRef<str>, &str)]) {
        let mut zip = rawzip::ZipArchiveWriter::new(File::create(self.root.join(name)).unwrap());
        for (path, text) in files {
            let (mode, text) =
                text.strip_prefix("->").map_or((0o100644, *text), |it| (0o120777, it));
            let entry = zip
                .new_file(rawzip::path::EntryPath::verbatim(path.as_ref().as_bytes()))
                .unix_permissions(mode);
            let (mut entry, config) =
                entry.compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
            let mut writer =
                config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
            writer.write_all(text.as_bytes()).unwrap();
            let (encoder, descriptor) = writer.finish().unwrap();
            encoder.finish().unwrap();
            entry.finish(descriptor).unwrap();
        }
        zip.finish().unwrap();
    }

    fn contents(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let paths = self.files().into_iter().filter(|path| path.starts_with(folder));
        paths
            .map(|path| (path.clone(), fs::read(self.root.join(path)).unwrap_or_default()))
            .collect()
    }

    #[track_caller]
    fn accepts_only_doubling(&self, name: &str, summary: &str) {
        self.write(&format!("problems/{name}/src/main.rs"), DOUBLE);
        self.upsolve(&["test", name]).passes().shows(summary);
        self.write(&format!("problems/{name}/src/main.rs"), WRONG);
        self.upsolve(&["test", name]).fails().shows("WA");
    }
}

#[test]
fn a_kattis_package_becomes_a_problem_that_outlives_it() {
    let sandbox = Sandbox::new();
    sandbox.package("my packages/Two Times", &KATTIS);
    finish(&mut sandbox.make(&["import", "FROM=my packages/Two Times"]))
        .passes()
        .shows("problems/two-times/src/main.rs  2 tests (1 sample)")
        .lacks("warning");
    let settings = workspace::Settings::read(&sandbox.root.join("problems/two-times")).unwrap();
    assert_eq!(settings.title, "Say \"2\"\\");
    assert_eq!((settings.time_limit_ms.get(), settings.memory_limit_mb.get()), (1100, 64));
    assert_eq!(sandbox.read("problems/two-times/cases/official/.gitignore"), "/secret/\n");

    let before = sandbox.contents("");
    sandbox.upsolve(&["import", "--from=my packages/Two Times"]).passes().shows("nothing changed");
    assert_eq!(sandbox.contents(""), before);
    fs::remove_dir_all(sandbox.root.join("my packages")).unwrap();
    sandbox.accepts_only_doubling("two-times", "2 AC");
}

#[test]
fn the_default_validator_follows_its_flags() {
    let sandbox = Sandbox::new();
    let files = [
        ("problem.yaml", "name: 2048\nvalidator_flags: float_absolute_tolerance 0.5"),
        ("data/secret/1.in", ""),
        ("data/secret/1.ans", "YES 100\n"),
    ];
    sandbox.package("flagged", &files);
    sandbox.upsolve(&["import", "--from=flagged"]).passes().shows("no time limit");
    for (output, code) in [("yes  100.5", 0), ("YES 100.6", 1), ("NO 100", 1)] {
        sandbox.script("answer", &format!("echo '{output}'"));
        sandbox.upsolve(&["test", "flagged", "--program=answer"]).exits_with(code);
    }
}

#[test]
fn a_validator_may_be_a_folder_of_sources_or_of_scripts() {
    let sandbox = Sandbox::new();
    let sources = [
        ("output_validator/a.c", "int verdict(void);\nint main(void) { return verdict(); }"),
        (
            "output_validator/b.c",
            "#include <stdio.h>\nint verdict(void) { int n; scanf(\"%d\", &n); return 42 + n % 2; }",
        ),
    ];
    let scripts = [
        ("output_validator/build", "#!/bin/sh\ncp src/check run && chmod +x run"),
        ("output_validator/src/check", "#!/bin/sh\nread n; exit $((42 + n % 2))"),
    ];
    for (name, files) in [("of-sources", sources), ("of-scripts", scripts)] {
        sandbox.package(name, &[&KATTIS[..], &files].concat());
        sandbox.upsolve(&["import", "--from", name]).passes().shows("checker/");
        sandbox.accepts_only_doubling(name, "2 AC");
    }
}

#[test]
fn an_interactive_validator_gets_its_arguments() {
    let sandbox = Sandbox::new();
    let files = [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: [pass-fail, interactive]"),
        ("data/secret/test_group.yaml", "output_validator_args: [21]"),
        ("data/sample/1.interaction", "<21\n>42"),
        ("output_validator/run", "#!/bin/sh\necho $4; read n; exit $((42 + (n != 42)))"),
    ];
    sandbox.package("talk", &[&KATTIS[3..], &files].concat());
    sandbox.upsolve(&["import", "--from=talk"]).passes();
    assert_eq!(sandbox.read("problems/talk/dialogues/1.interaction"), "<21\n>42");
    sandbox.accepts_only_doubling("talk", "1 AC");
}

#[test]
fn what_would_change_a_verdict_is_named() {
    let sandbox = Sandbox::new();
    let files = [
        ("problem.yaml", "type: scoring blind\nlimits: {output: 1, stack: 8}\nextra: 1"),
        ("graders/grade.py", ""),
        ("domjudge-problem.ini", "special_compare = 'float'\ncolor = red"),
        ("data/hidden/4.in", ""),
        ("data/5.in", ""),
        ("data/secret/testdata.yaml", "weight: 2"),
        ("checker.cpp", ""),
        ("data/secret/2.IN.txt", ""),
        ("data/secret/2.yaml", "args: [x]"),
        ("data/secret/2.files/extra.in", ""),
        ("data/sample/testdata.yaml", "output_validator_flags: case_sensitive"),
    ];
    sandbox.package("odd", &[&KATTIS[..], &files].concat());
    let mut result = sandbox.upsolve(&["import", "--from=odd"]).passes().shows("3 tests");
    for warning in [
        "a custom grader",
        "1 MB on output",
        "`args` of: secret/2",
        "extra files of: secret/2",
        "not \"case_sensitive\", on: sample/1",
        "no answer for: 2",
        "in domjudge-problem.ini: special_compare\n",
        "data/secret: 5.in, hidden/4.in",
        "in the settings of data/: weight",
        "no points and no total",
        "in the package's folder: checker.cpp",
        "in the type of problem.yaml: blind",
        "in the limits of problem.yaml: stack",
        "in problem.yaml: extra",
    ] {
        result = result.shows(warning);
    }
}

#[test]
fn a_validator_is_used_however_domjudge_would_find_it() {
    let sandbox = Sandbox::new();
    let validator = [
        ("output_validators/main.py", "from rule import code\nexit(code)"),
        ("output_validators/rule.py", "code = 42 + int(input()) % 2"),
    ];
    let tests = [("data/secret/1.in", "21"), ("data/secret/1.ans", "")];
    for (name, mark) in [
        ("by-ini", ("domjudge-problem.ini", "timelimit='7' ; s")),
        ("by-yaml", ("problem.yaml", "validation: custom")),
    ] {
        sandbox.package(name, &[&validator[..], &tests, &[mark]].concat());
        sandbox.upsolve(&["import", "--from", name]).passes().shows("checker/");
        assert!(sandbox.read(&format!("problems/{name}/spec.rs")).contains("from_secs(60)"));
    }
    assert!(sandbox.read("problems/by-ini/Cargo.toml").contains("time-limit-ms = 7000"));
    sandbox.accepts_only_doubling("by-ini", "1 AC");

    let old = [
        ("problem.yaml", "type: interactive\nallow_file_writing: true"),
        ("output_validators/talk/talk.py", "print 21"),
    ];
    sandbox.package("old", &[&tests[..], &old].concat());
    sandbox
        .upsolve(&["import", "--from=old"])
        .passes()
        .shows("interactor/")
        .shows("Python 2")
        .shows("files that the solution writes");
}

#[test]
fn a_revision_replaces_the_rules_of_the_last_or_says_what_is_left() {
    let sandbox = Sandbox::new();
    let import = |flags: &str| {
        sandbox.package(
            "revised",
            &[&KATTIS[..], &[("problem.yaml", &*format!("validator_flags: {flags}"))]].concat(),
        );
        sandbox.upsolve(&["import", "--from=revised", "revised"]).passes()
    };
    import("float_tolerance 0.5");
    import("case_sensitive").lacks("nothing changed");
    assert!(!sandbox.read("problems/revised/spec.rs").contains(".compare"));
    import("float_tolerance 0.5");
    sandbox.edit("problems/revised/spec.rs", "fn main", "// Mine.\nfn main");
    import("case_sensitive").shows("spec.rs has a `.compare(…)` that is not the package's");
}

#[test]
fn a_contest_becomes_a_folder_of_problems_although_one_package_is_bad() {
    let sandbox = Sandbox::new();
    let jury = [
        ("submissions/accepted/a.py", "print(2 * int(input()))"),
        ("statement/problem.en.tex", "Double it."),
    ];
    sandbox.package("round/day 1/A", &[&KATTIS[..], &jury].concat());
    sandbox.package("round/broken", &[("problem.yaml", "name: [")]);
    sandbox.package("round/stray", &[("1.in", "")]);
    sandbox.zip("round/c.zip", &KATTIS);
    let import = sandbox
        .upsolve(&["import", "--from=round", "r1"])
        .fails()
        .shows("[3/3]")
        .shows("in no package: ./stray");
    import
        .shows("imported 2 of 3 packages\nfailed: broken: in problem.yaml")
        .shows("problems/r1/c/src/main.rs");
    assert_eq!(sandbox.read("problems/r1/a/jury/statement/problem.en.tex"), "Double it.");
    assert_eq!(sandbox.read("problems/r1/a/jury/.gitignore"), "*\n");

    sandbox.script("wrong", "echo 2");
    let hint = "make shrink P=r1/a PROGRAM=wrong BRUTE=problems/r1/a/jury/solutions/accepted/a.py CASE=official/secret/_src/1";
    sandbox.upsolve(&["test", "r1/a", "--program=wrong"]).fails().shows(hint);
}

#[test]
fn a_polygon_package_brings_its_checker_and_needs_its_tests() {
    let sandbox = Sandbox::new();
    let files = [
        ("problem.xml", POLYGON),
        ("files/check.cpp", TESTLIB_CHECKER),
        ("files/testlib.h", "#define ANSWER 42"),
        ("tests/01", "21"),
        ("tests/01.a", ""),
    ];
    sandbox.package("full", &files);
    sandbox.upsolve(&["import", "--from=full"]).fails().shows("lacks its generated tests");
    sandbox.package("full", &[("tests/02", "21"), ("tests/02.a", "")]);
    sandbox.upsolve(&["import", "--from=full"]).passes().shows("(1 sample), 1 group");
    let settings = workspace::Settings::read(&sandbox.root.join("problems/twice")).unwrap();
    assert_eq!((&*settings.title, settings.memory_limit_mb.get()), ("Два & два", 128));
    fs::remove_dir_all(sandbox.root.join("full")).unwrap();
    sandbox.accepts_only_doubling("twice", "2 AC");
}

#[test]
fn a_library_checker_problem_brings_the_shared_headers() {
    let sandbox = Sandbox::new();
    let info = "title = 'Twice'\ntimelimit = 5\n[[tests]]\nname = 'example.in'\nnumber = 1";
    sandbox.write("lc/common/testlib.h", "#include \"params.h\"");
    let files =
        [("info.toml", info), ("checker.cpp", TESTLIB_CHECKER), ("params.h", "#define ANSWER 42")];
    sandbox.package("lc/math/two_x", &files);
    let import = || sandbox.upsolve(&["import", "--from=lc/math/two_x"]);
    import().fails().shows("./generate.py -p two_x");
    sandbox.package("lc/math/two_x", &[("in/example_00.in", "21"), ("out/example_00.out", "")]);
    import().passes().lacks("warning");
    fs::remove_dir_all(sandbox.root.join("lc")).unwrap();
    sandbox.accepts_only_doubling("lc-two_x", "1 AC");
}

#[test]
fn a_problem_keeps_its_solution_its_cases_and_an_edited_spec() {
    let sandbox = Sandbox::new();
    sandbox.add("mine", DOUBLE);
    sandbox.write("problems/mine/spec.rs", "// Mine.\nfn main() { judge::Spec::new().run() }");
    sandbox.write("problems/mine/cases/official/sample/1.in", "mine");
    sandbox.edit("problems/mine/Cargo.toml", "time-limit-ms = 2000", "time-limit-ms = 3000");
    let before = sandbox.contents("problems/mine");
    sandbox.package("theirs", &KATTIS);
    sandbox
        .upsolve(&["import", "--from=theirs", "mine"])
        .passes()
        .shows("    .compare(judge::Comparison::tokens().ignore_ascii_case())")
        .shows("time-limit-ms is 1100 in the package, and stays 3000")
        .shows("was moved to replaced/1/cases/official");
    assert_eq!(sandbox.read("problems/mine/replaced/1/cases/official/sample/1.in"), "mine");
    let after = sandbox.contents("problems/mine");
    let has_changed = |name: &str| name.ends_with("Cargo.toml") || name.contains("official");
    assert!(before.iter().all(|file| after.contains(file) || has_changed(&file.0)));

    sandbox.package("other/mine", &[("7.in", ""), ("7.out", "")]);
    sandbox.upsolve(&["import", "--from=other/mine"]).fails().shows("give P=mine");
}

#[test]
fn a_zip_gives_the_same_problem_however_it_was_made() {
    let flat = [("I.1", "1"), ("O.1", "2"), ("sample.in", "3"), ("sample.out", "6")];
    for files in [&KATTIS[..], &flat] {
        let sandbox = Sandbox::new();
        sandbox.package("same", files);
        sandbox.upsolve(&["import", "--from=same"]).passes().shows("2 tests (1 sample)");
        let expected = sandbox.contents("problems");
        for (wrapper, separator) in [("", "/"), ("same/", "/"), ("./a/same/", "\\")] {
            let path = |path: &str| format!("{wrapper}{path}").replace('/', separator);
            let mut entries: Vec<_> =
                files.iter().map(|&(name, text)| (path(name), text)).collect();
            entries.extend([("__MACOSX/problem.xml".into(), ""), (path(".DS_Store"), "")]);
            sandbox.zip("same.ZIP", &entries);
            fs::remove_dir_all(sandbox.root.join("problems/same")).unwrap();
            sandbox.upsolve(&["import", "--from=same.ZIP"]).passes().lacks("warning");
            assert_eq!(sandbox.contents("problems"), expected);
        }
    }
}

#[test]
fn a_refused_package_leaves_the_workspace_as_it_was() {
    let sandbox = Sandbox::new();
    for (name, entry) in [
        ("up.zip", ("../1.out", "")),
        ("back.zip", ("a\\..\\..\\1.out", "")),
        ("link.zip", ("1.out", "->../../../Cargo.toml")),
        ("yaml.zip", ("problem.yaml", "name: [")),
        ("huge.zip", ("1.out", "")),
    ] {
        sandbox.zip(name, &[("1.in", "1"), ("a", ""), ("b", ""), entry]);
    }
    // The directory at the end of the file claims nearly 4 GB for each entry.
    let mut huge = fs::read(sandbox.root.join("huge.zip")).unwrap();
    for at in 0..huge.len() {
        if huge[at..].starts_with(b"PK\x01\x02") {
            huge[at + 27] = 0xF0;
        }
    }
    fs::write(sandbox.root.join("huge.zip"), huge).unwrap();
    sandbox.package("linked", &[("1.in", "1")]);
    symlink("../Cargo.toml", sandbox.root.join("linked/1.out")).unwrap();
    sandbox.package("many", &[("a/problem.xml", ""), ("b/problem.yaml", "")]);
    sandbox.package("notes", &[("notes.md", "")]);

    let before = sandbox.contents("");
    for (from, cause) in [
        ("up.zip", "leads out of its folder"),
        ("back.zip", "leads out of its folder"),
        ("link.zip", "1.out is a symbolic link"),
        ("linked", "1.out is a symbolic link"),
        ("yaml.zip", "in problem.yaml"),
        ("huge.zip", "more than 8 GB"),
        ("many", "imported 0 of 2 packages"),
        ("notes", "no tests"),
        ("notes/notes.md", "neither a folder nor a whole zip"),
        ("absent", "no such file"),
    ] {
        sandbox.upsolve(&["import", "--from", from]).fails().shows(cause);
        assert_eq!(sandbox.contents(""), before, "{from}");
    }
}
