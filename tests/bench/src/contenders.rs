//! Builds the programs that race.

use anyhow::{Context, Result, ensure};
use bundle::Graph;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const OURS: &str = "upsolve";
pub const BASELINE: &str = "std";
pub const COPY_ONLY: &str = "copy-only";

pub struct Contender {
    pub name: &'static str,
    pub program: PathBuf,
    /// The workloads that it has no way to do.
    skips: &'static [&'static str],
}

impl Contender {
    pub fn enters(&self, workload: &str) -> bool {
        !self.skips.contains(&workload)
    }
}

pub struct Builder {
    root: PathBuf,
    sources: PathBuf,
    /// Where the programs and the chart go.
    pub folder: PathBuf,
    has_cpp: bool,
}

impl Builder {
    pub fn new(root: &Path) -> Result<Self> {
        let metadata = cargo_metadata::MetadataCommand::new().current_dir(root).no_deps().exec()?;
        let folder = metadata.target_directory.join("bench").into_std_path_buf();
        fs::create_dir_all(&folder)?;
        let has_cpp = Command::new("c++").arg("--version").output().is_ok();
        if !has_cpp {
            eprintln!("there is no c++ here, so no C++ races");
        }
        Ok(Builder {
            root: root.into(),
            sources: root.join("tests/bench/contenders"),
            folder,
            has_cpp,
        })
    }

    pub fn io_contenders(&self) -> Result<Vec<Contender>> {
        let mut cargo = Command::new("cargo");
        succeed(
            cargo
                .args(["build", "--release", "--target-dir"])
                .arg(&self.folder)
                .current_dir(self.sources.join("peers")),
        )?;
        let peer = |name, skips| Contender {
            name,
            program: self.folder.join("release").join(name),
            skips,
        };
        let mut contenders = vec![
            self.build_bundle(&self.sources.join("upsolve"))?,
            peer(BASELINE, &[]),
            // It has no way to read a line.
            peer("proconio", &["lines"]),
            peer(
                "atoi-itoa",
                &[
                    "floats",
                    "singles",
                    "fixed",
                    "numbered",
                    "formatted",
                    "byte-grid",
                    "char-grid",
                    "words",
                    "strings",
                    "lines",
                ],
            ),
        ];
        // C++ has no standard text for 128-bit integers, and its characters are bytes.
        contenders.extend(self.cpp("iostream", &[], &["wide", "char-grid"])?);
        if has_avx2() {
            contenders.extend(self.cpp("mmap", &["-mavx2", "-mbmi"], &["char-grid"])?);
        } else {
            eprintln!("this CPU has no AVX2, so the unchecked C++ does not race");
        }
        contenders.push(peer(COPY_ONLY, &[]));
        Ok(contenders)
    }

    /// Ours, and the usual C++.
    pub fn solution_contenders(
        &self,
        problem: &'static str,
    ) -> Result<(Contender, Option<Contender>)> {
        Ok((
            self.build_bundle(&self.root.join("problems").join(problem))?,
            self.cpp(problem, &[], &[])?,
        ))
    }

    /// Ours always races as a judge would get it: bundled, and built by bare `rustc -O`.
    fn build_bundle(&self, package: &Path) -> Result<Contender> {
        let graph = Graph::of(package, &[])?;
        let program = self.folder.join(format!("{}-bundle", graph.solution().name));
        bundle::compile(
            &bundle::bundle(&graph, usize::MAX)?.text,
            &graph.solution().edition,
            &program,
        )?;
        Ok(Contender { name: OURS, program, skips: &[] })
    }

    fn cpp(
        &self,
        name: &'static str,
        flags: &[&str],
        skips: &'static [&'static str],
    ) -> Result<Option<Contender>> {
        if !self.has_cpp {
            return Ok(None);
        }
        let (source, program) =
            (self.sources.join(format!("cpp/{name}.cpp")), self.folder.join(name));
        succeed(
            Command::new("c++")
                .args(flags)
                .args(["-O2", "-std=c++17", "-o"])
                .args([&program, &source]),
        )?;
        Ok(Some(Contender { name, program, skips }))
    }
}

fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
