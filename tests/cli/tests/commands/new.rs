use crate::{DOUBLE, Sandbox, finish};

#[test]
fn it_makes_one_folder_from_the_users_template_and_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/template/src/mine.rs", "// mine");
    let before = sandbox.files();
    sandbox.upsolve(&["new", "abc300_a"]).passes().shows("problems/abc300_a/src/main.rs");
    let added: Vec<_> = sandbox.files().into_iter().filter(|path| !before.contains(path)).collect();
    let expected = ["", "/Cargo.toml", "/spec.rs", "/src", "/src/main.rs", "/src/mine.rs"];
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
    assert!(sandbox.target.join("debug/1900a").exists());
}

#[test]
fn a_mistyped_name_suggests_the_nearest() {
    let sandbox = Sandbox::new();
    for name in ["cf-118a", "n-queens", "zip"] {
        sandbox.upsolve(&["new", name]).passes();
    }
    sandbox.upsolve(&["test", "nqueen"]).fails().shows("the nearest is n-queens");
    sandbox.upsolve(&["bundle", "118A"]).fails().shows("the nearest is cf-118a");
    sandbox.upsolve(&["stress"]).fails().shows("name a problem");
}
