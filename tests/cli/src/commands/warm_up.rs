//! Builds all that a judge's first problem would wait for.

use crate::built::Built;
use crate::bundling::BundleFiles;
use crate::judges::Judges;
use crate::template::{self, Contents};
use anyhow::Result;
use bundle::Graph;
use judging::report;
use system::unix::defer_interrupts;
use workspace::{Problem, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// A name from tests/judges.toml
    #[arg(long)]
    judge: Option<String>,
}

/// Cargo builds dependencies only for a package, so a problem is made for that, and removed again.
pub fn run(Args { judge }: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let judge =
        judge.map(|name| Judges::read(&workspace.root)?.named(&name).cloned()).transpose()?;
    let offers = judge
        .as_ref()
        .filter(|it| !it.crates.is_empty())
        .map(|it| it.flags.clone().unwrap_or_default());
    let (name, contents) =
        (format!("warm-up-{}", std::process::id()), Contents { judge, ..Contents::default() });
    defer_interrupts(|| {
        let _spinner = report::spinner("warming up".into());
        let dir = template::instantiate(&workspace, &name, None, &contents)?;
        let build = || {
            let problem = Problem::load(&dir)?;
            Built::quietly(&problem)?.spec()?;
            BundleFiles::of(&problem)?.write(None)?;
            offers.map(|flags| bundle::build_offered(&Graph::of(&dir.folder, &flags)?)).transpose()
        };
        let built = build();
        std::fs::remove_dir_all(&dir.folder)?;
        // This takes the problem out of the lock file.
        built.and(driver::resolved_packages(&workspace.root))
    })?;
    report::print("ready");
    Ok(())
}
