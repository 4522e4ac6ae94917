//! Lists the problems, from their manifests alone.

use anyhow::{Result, ensure};
use console::{Alignment, measure_text_width, pad_str};
use judge::Settings;
use judge::report::print;
use workspace::{Problem, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Only the problems whose path, title or URL contains this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let row = |(problem, settings): (Problem, Result<Settings>)| match settings {
        Ok(Settings { title, judge, url, .. }) => {
            [problem.path, title, judge.unwrap_or_default(), url]
        }
        Err(_) => [problem.path, "(its Cargo.toml is broken)".into(), String::new(), String::new()],
    };
    let rows = args.matching(&Workspace::find()?)?.into_iter().map(row);
    print_table(&rows.collect::<Vec<_>>());
    Ok(())
}

impl Args {
    /// It is an error if there is a text and nothing matches it.
    pub fn matching(&self, workspace: &Workspace) -> Result<Vec<(Problem, Result<Settings>)>> {
        let text = self.only.as_deref().unwrap_or_default();
        let matches = |field: &String| field.to_lowercase().contains(&text.to_lowercase());
        let with_settings = |problem: Problem| {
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

/// Prints rows with their columns aligned.
pub fn print_table<const N: usize>(rows: &[[String; N]]) {
    let rows: Vec<_> =
        rows.iter().map(|row| row.each_ref().map(|it| it.replace(char::is_control, " "))).collect();
    let widths: [_; N] =
        std::array::from_fn(|at| rows.iter().map(|row| measure_text_width(&row[at])).max());
    for row in &rows {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| pad_str(cell, width.unwrap_or(0), Alignment::Left, None));
        print(cells.collect::<Vec<_>>().join("  ").trim_end());
    }
}
