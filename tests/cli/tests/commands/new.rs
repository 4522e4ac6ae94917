use crate::{DOUBLE, Sandbox, finish};

#[test]
fn it_makes_one_folder_from_the_users_template_and_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/template/src/mine.rs", "// mine");
    let before = sandbox.files();
    sandbox.upsolve(&["new", "abc300_a"]).passes().shows("problems/abc300_a/src/main.rs");
    let added: Vec<_> = sandbox.files().into_iter().filter(|path| !before.contains(path)).collect();
    let expected =
        ["", "/Cargo.toml", "/cases", "/spec.rs", "/src", "/src/main.rs", "/src/mine.rs"];
    assert_eq!(added, expected.map(|path| format!("problems/abc300_a{path}")));

    sandbox.write("problems/abc300_a/src/main.rs", "work");
    for name in ["abc300_a", "ABC300_A"] {
        sandbox.upsolve(&["new", name]).fails().shows("problems/abc300_a exists already");
    }
    assert_eq!(sandbox.read("problems/abc300_a/src/main.rs"), "work");
}

#[test]
fn a_name_or_template_that_cannot_work_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/template/Cargo.toml", "[package");
    let before = sandbox.files();
    for (name, reason) in [
        ("../out", "holds '.'"),
        ("a b", "holds ' '"),
        ("задача", "ASCII"),
        ("", "must start with"),
        ("_a", "must start with"),
        ("build", "Cargo allows no binary"),
        ("src", "named src"),
        ("a/SRC", "named src"),
        ("upsolve-judge", "workspace's own"),
        (&"a".repeat(65), "longer than 64"),
        ("fine", "cannot use tests/template"),
    ] {
        sandbox.upsolve(&["new", name]).fails().shows(reason);
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_name_with_a_digit_first_works_from_the_problems_folder() {
    let sandbox = Sandbox::new();
    sandbox.add("1900a", DOUBLE);
    finish(sandbox.command(&["test"]).current_dir(sandbox.root.join("problems/1900a/src")))
        .passes()
        .shows("1900a: 1 AC");
    sandbox.upsolve(&["build", "1900a"]).passes();
    assert!(sandbox.target.join("release/1900a").exists());
}

#[test]
fn a_mistyped_name_suggests_the_nearest() {
    let sandbox = Sandbox::new();
    for name in ["cf-118a", "n-queens", "zip"] {
        sandbox.upsolve(&["new", name]).passes();
    }
    sandbox.upsolve(&["test", "nqueen"]).fails().shows("the nearest is n-queens");
    sandbox.upsolve(&["bundle", "18a"]).fails().shows("the nearest is cf-118a");
    sandbox.upsolve(&["stress"]).fails().shows("name a problem");
}

#[test]
fn the_workspaces_own_template_makes_a_problem_that_builds() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/template", "tests/template");
    sandbox.upsolve(&["new", "from-template"]).passes();
    // The template is the user's to edit, so nothing is asked of what it prints.
    let report =
        sandbox.upsolve(&["test", "from-template"]).lacks("CE ").lacks("FAIL ").lacks("error");
    report.shows("from-template: ");
}

#[test]
fn groups_notes_and_copies_leave_the_workspace_usable() {
    let sandbox = Sandbox::new();
    sandbox.add("cf118/a", DOUBLE);
    sandbox.write("problems/notes/plan.md", "");
    sandbox.write("problems/cf118/README.md", "");
    std::fs::create_dir(sandbox.root.join("problems/empty")).unwrap();
    sandbox.write("shelf/Cargo.toml", "[package]\nname = 'shelf'\nedition = '2021'");
    sandbox.write("shelf/src/lib.rs", "");
    sandbox.edit(
        "problems/cf118/a/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nshelf.path = '../../../shelf'",
    );
    sandbox.upsolve(&["test", "118a"]).passes().shows("cf118-a: 1 AC");
    finish(sandbox.command(&["test"]).current_dir(sandbox.root.join("problems/notes")))
        .fails()
        .shows("is no problem's folder");

    sandbox.upsolve(&["new", "2hard", "--from", "cf118/a"]).passes();
    sandbox.upsolve(&["test", "hard"]).passes().shows("2hard: 1 AC");

    finish(&mut sandbox.program("cp", &["-r", "problems/2hard", "problems/copy"])).passes();
    for mut command in [sandbox.command(&["test", "118a"]), sandbox.make(&["test", "P=118a"])] {
        let stderr = finish(&mut command).stderr;
        let advice = "error: problems/2hard and problems/copy have one package name: change `name`";
        assert!(stderr.starts_with(advice), "{stderr}");
    }
}
