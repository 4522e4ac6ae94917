//! Lists the problems, from their manifests and the record of passes.

use crate::passes;
use crate::table::print_table;
use anyhow::{Result, ensure};
use workspace::Settings;
use workspace::{ProblemDir, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Only the problems whose path, title or URL contains this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    // Cargo cannot say where it builds while a manifest is broken, and that is worth listing too.
    let target = driver::target_folder(&workspace.root).ok();
    let row = |(problem, settings): (ProblemDir, Result<Settings>)| {
        let status = target.as_ref().map_or("", |target| passes::status(target, &problem));
        let (title, judge, url) = match settings {
            Ok(Settings { title, judge, url, .. }) => (title, judge.unwrap_or_default(), url),
            Err(_) => ("(its Cargo.toml is broken)".into(), String::new(), String::new()),
        };
        [problem.path, title, judge, url, status.into()]
    };
    let rows = args.matching(&workspace)?.into_iter().map(row);
    print_table(&rows.collect::<Vec<_>>());
    Ok(())
}

impl Args {
    /// It is an error if there is a text and nothing matches it.
    pub fn matching(&self, workspace: &Workspace) -> Result<Vec<(ProblemDir, Result<Settings>)>> {
        let text = self.only.as_deref().unwrap_or_default();
        let matches = |field: &String| field.to_lowercase().contains(&text.to_lowercase());
        let with_settings = |problem: ProblemDir| {
            let settings = Settings::read(&problem.folder);
            let is_described =
                settings.as_ref().is_ok_and(|it| matches(&it.title) || matches(&it.url));
            (is_described || matches(&problem.path)).then_some((problem, settings))
        };
        let found: Vec<_> = workspace.problems().into_iter().filter_map(with_settings).collect();
        ensure!(
            text.is_empty() || !found.is_empty(),
            "no problem's path, title or URL contains {text:?}"
        );
        Ok(found)
    }
}
