use crate::{Sandbox, finish};
use std::fs;

#[test]
fn cleaning_removes_what_was_built_for_problems_and_nothing_else() {
    let mut sandbox = Sandbox::new();
    // The shared target folder is in use, and to build the judge again would take long.
    sandbox.target = sandbox.root.join("target");
    sandbox.edit("tests/template/Cargo.toml", "judge.workspace = true", "");
    for name in ["cleaned", "deleted"] {
        sandbox.add(name, "fn main() { println!(\"42\") }");
        sandbox.upsolve(&["run", name]).passes();
    }
    fs::remove_dir_all(sandbox.root.join("problems/deleted")).unwrap();
    sandbox.write("problems/cleaned/runs/1/scores.csv", "");
    sandbox.write("target/tmp/upsolve/left-by-tests", "");
    for foreign in ["tmp", "bundle", "cases", "programs", "judge/incremental"] {
        sandbox.write(&format!("target/{foreign}/foreign-0/file"), "");
    }
    let kept = |files: Vec<String>| -> Vec<_> {
        files
            .into_iter()
            .filter(|file| {
                file.starts_with("problems")
                    || file.contains("libcommon")
                    || file.contains("foreign")
            })
            .collect()
    };
    let before = kept(sandbox.files());

    finish(&mut sandbox.make(&["clean"])).passes().shows("freed");
    assert_eq!(kept(sandbox.files()), before);
    let is_left = |file: &String| {
        file.starts_with("target")
            && ["cleaned", "deleted", "left-by"].iter().any(|name| file.contains(name))
    };
    assert_eq!(sandbox.files().into_iter().find(is_left), None);
    let library = sandbox.root.join(before.iter().find(|file| file.ends_with(".rlib")).unwrap());
    let built = library.metadata().unwrap().modified().unwrap();
    assert_eq!(sandbox.upsolve(&["run", "cleaned"]).passes().stdout, "42\n");
    assert_eq!(library.metadata().unwrap().modified().unwrap(), built);
}
