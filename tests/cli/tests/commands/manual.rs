//! The README and `docs/`: their links lead somewhere, and their code works.

use crate::{Sandbox, checks_examples, finish, repository};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Page {
    path: PathBuf,
    links: Vec<String>,
    /// The headings, as GitHub spells them in a link.
    anchors: Vec<String>,
    /// The language and the text of each block of code.
    blocks: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let source = fs::read_to_string(path).unwrap();
        let mut page = Page { path: path.into(), ..Page::default() };
        let (mut language, mut text) = (String::new(), String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    (language, text) = (name.into_string(), String::new());
                }
                Event::Text(more) | Event::Code(more) => text += &more,
                Event::End(TagEnd::Heading(_)) => {
                    text.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                    page.anchors.push(text.to_lowercase().replace(' ', "-"));
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push((language.clone(), text.clone())),
                _ => {}
            }
        }
        page
    }

    fn code(&self, language: &str) -> impl Iterator<Item = &String> {
        self.blocks.iter().filter(move |block| block.0 == language).map(|block| &block.1)
    }
}

/// The README comes first.
fn pages() -> Vec<Page> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = [repository().join("README.md")].into_iter().chain(docs);
    paths.filter(|path| path.extension() == Some("md".as_ref())).map(|it| Page::read(&it)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for page in pages() {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_anchor = || Page::read(&target).anchors.iter().any(|own| own == anchor);
            let is_optional = link.contains("problems/") && !checks_examples();
            let is_found = (target.exists() || is_optional) && (anchor.is_empty() || has_anchor());
            assert!(is_found, "{} links to {link}", page.path.display());
        }
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let pages = pages();
    for page in &pages[1..] {
        let is_linked = pages[0].links.iter().any(|link| page.path.ends_with(link));
        assert!(is_linked, "{}", page.path.display());
    }
}

#[test]
fn every_example_compiles_with_no_warning() {
    let sandbox = Sandbox::new();
    sandbox.add("examples-of-the-manual", "fn main() {}");
    let dependencies =
        "common.workspace = true\nitertools.workspace = true\njudge.workspace = true";
    let folder = "problems/examples-of-the-manual";
    sandbox.edit(&format!("{folder}/Cargo.toml"), "common.workspace = true", dependencies);
    // The recipes download crates, so the bundler's tests run them.
    for page in pages().iter().filter(|page| !page.path.ends_with("crates.md")) {
        let name = page.path.file_stem().unwrap().to_string_lossy().to_lowercase();
        for (number, code) in page.code("rust").enumerate() {
            let path = format!("{folder}/src/bin/{name}-{number}.rs");
            sandbox.write(&path, &format!("#![deny(warnings)]\n{code}"));
        }
        page.code("toml").for_each(|text| drop(toml::from_str::<toml::Table>(text).unwrap()));
    }
    assert!(sandbox.root.join(folder).join("src/bin/readme-0.rs").exists());
    finish(&mut sandbox.cargo(&["build", "--bins"])).passes();
}

#[test]
fn the_readmes_stress_test_finds_the_bug_that_it_describes() {
    let (sandbox, readme) = (Sandbox::new(), &pages()[0]);
    let solution = readme.code("rust").find(|code| code.contains("aeiou")).unwrap();
    sandbox.add("string-task", solution);
    sandbox.write("problems/string-task/cases/1.in", "Tour\n");
    sandbox.write("problems/string-task/cases/1.ans", ".t.r\n");
    sandbox.write("problems/string-task/brute.py", readme.code("python").next().unwrap());
    let format = readme.code("console").flat_map(|it| it.lines()).find(|it| it.contains("a-zA-Z"));
    sandbox.write("problems/string-task/format.txt", format.unwrap().trim());
    finish(&mut sandbox.make(&["test", "P=string-task"])).passes();
    finish(&mut sandbox.make(&["stress", "P=string-task"])).exits_with(2).shows("WA").shows(".y");
    let largest = sandbox.make(&["gen", "P=string-task", "SHAPE=highest"]).output().unwrap();
    assert_eq!(String::from_utf8(largest.stdout).unwrap(), "z".repeat(100) + "\n");
    sandbox.write("problems/string-task/cases/2.in", "Upsolvey\n");
    finish(&mut sandbox.make(&["shrink", "P=string-task"])).passes().shows("from 9 to 2 bytes");

    sandbox.edit("problems/string-task/src/main.rs", "aeiou", "aeiouy");
    finish(&mut sandbox.make(&["bundle", "P=string-task"])).passes().shows("4 AC");
}

#[test]
#[ignore = "needs Optuna; .ci/run runs it"]
fn the_optuna_script_tunes_the_manuals_solution() {
    let (sandbox, page) = (Sandbox::new(), Page::read(&repository().join("docs/heuristics.md")));
    sandbox.add_scored("tuned", "objective = 'max'");
    sandbox.write("problems/tuned/src/main.rs", page.code("rust").next().unwrap());
    sandbox.write("problems/tuned/tune.py", page.code("python").next().unwrap());
    let (tool, makefile) = (env!("CARGO_BIN_EXE_upsolve"), repository().join("Makefile"));
    sandbox.write(
        "Makefile",
        &format!(
            "score:\n\t@$(MAKE) -s TOOL='{tool}' --old-file='{tool}' --file='{}' score",
            makefile.display()
        ),
    );
    let python = std::env::var("PYTHON_WITH_OPTUNA").unwrap_or("python3".into());
    finish(&mut sandbox.program(&python, &["problems/tuned/tune.py", "tuned"]))
        .passes()
        .shows("{'T0': ");
    let runs = sandbox.upsolve(&["runs", "tuned"]).passes();
    let totals: std::collections::HashSet<_> =
        runs.stdout.lines().skip(1).map(|row| row.split_whitespace().nth(3)).collect();
    assert!(totals.len() > 10, "{}", runs.stdout);
}
