//! How one problem is judged: what its spec says, with the programs that it names built.

use crate::helpers::Helpers;
use crate::report::{self, NotRun};
use crate::{format_file, programs};
use anyhow::{Result, anyhow};
use input_format::Format;
use judge::helper::{Checker, Description, ExternalProgram, Interactor, Protocol, Verdict};
use judge::{Comparison, Rejection};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use workspace::{ContestTools, JuryTiming, Problem, Settings};

/// Turns a source file or a folder into something that can be run, and keeps what was measured with it.
pub trait Builder: Sync {
    /// Gives the executable.
    fn build(&self, source: &Path) -> Result<PathBuf>;

    /// Keeps the time limit that the jury's solutions gave, for later commands.
    fn store_time_limit(&self, _measured: JuryTiming) -> Result<()> {
        Ok(())
    }
}

/// One problem, ready to judge any number of programs.
pub struct Judge<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) builder: &'a dyn Builder,
    pub(crate) helpers: Helpers,
    /// The spec's description, with an executable for each external program.
    pub(crate) spec: Description,
    /// What the folder of a contest's official tools offers.
    pub(crate) contest_tools: Option<ContestTools>,
    format: Result<Option<Format>>,
    /// The manifest's comparison, for a problem with no checker.
    comparison: Checker,
    /// Set once the jury's solutions have been timed; to `None` if none of them passes.
    pub(crate) measured_time_limit: OnceLock<Option<Duration>>,
}

impl<'a> Judge<'a> {
    /// Starts the executable of the problem's `spec`, and builds its checker and its interactor.
    pub fn new(problem: &'a Problem, spec: &Path, builder: &'a dyn Builder) -> Result<Self> {
        let fail = |reason| NotRun::new(Verdict::Fail, &problem.name, reason);
        let helpers = Helpers::start(spec, &problem.folder).map_err(fail)?;
        let spec = helpers.description.clone();
        validate(&spec).map_err(fail)?;
        let format = format_file::read(&problem.folder);
        let comparison = comparison(&problem.settings);
        comparison
            .validate()
            .map_err(|error| fail(Rejection::fail(format!("Cargo.toml: {}", error.reason))))?;
        let comparison = Checker::BuiltIn(comparison);
        let mut judge = Judge {
            problem,
            builder,
            helpers,
            spec,
            contest_tools: None,
            format,
            comparison,
            measured_time_limit: OnceLock::new(),
        };
        judge.build_external_programs()?;
        Ok(judge)
    }

    fn build_external_programs(&mut self) -> Result<()> {
        let (mut spec, problem) = (self.spec.clone(), self.problem);
        let tools = self.external(Protocol::ContestTools);
        self.contest_tools = tools.map(|it| ContestTools::read(&problem.folder.join(&it.program)));
        let decides_passes =
            spec.interactor.is_some() || spec.next_passes > 0 || self.contest_tools.is_some();
        let interactor = programs::by_name(self, "interactor", decides_passes);
        // The spec's own interactor gives the verdict.
        let checker =
            programs::by_name(self, "checker", spec.checker.is_some() || spec.interactor.is_some());
        spec.interactor = spec.interactor.or(interactor.map(Interactor::External));
        spec.checker = spec.checker.or(checker.map(Checker::External));
        if let Some(Interactor::External(interactor)) = &mut spec.interactor {
            interactor.program = self.build("interactor", &interactor.program)?;
        }
        if let Some(Checker::External(checker)) = &mut spec.checker {
            let role = if self.contest_tools.is_some() { "official tools" } else { "checker" };
            checker.program = self.build(role, &checker.program)?;
            let is_interactive = problem.settings.interactive;
            match self.contest_tools {
                // A `tester` that a contestant has added to the tools makes no problem interactive.
                Some(it)
                    if it.are_surely_interactive() || (it.tester.is_some() && is_interactive) =>
                {
                    spec.interactor = Some(Interactor::External(checker.clone()));
                }
                Some(_) if is_interactive && spec.interactor.is_none() => report::note(
                    "the tools have no tester.rs, so the problem is not judged as interactive; remove `interactive` from Cargo.toml",
                ),
                _ => {}
            }
        }
        self.spec = spec;
        Ok(())
    }

    /// The executable of the program that has this `role`, by its path from the problem's folder.
    pub(crate) fn build(&self, role: &str, source: &Path) -> Result<PathBuf> {
        let source = self.problem.folder.join(source);
        let name = source.strip_prefix(&self.problem.folder).unwrap_or(&source).display();
        let _spinner = report::spinner(format!("building {name}"));
        self.builder.build(&source).map_err(|error| {
            let details = format!("the {role}, {name}: {error:#}");
            NotRun::new(Verdict::Fail, &self.problem.name, details).into()
        })
    }

    /// The checker or the interactor, if it is a program with this protocol.
    pub(crate) fn external(&self, protocol: Protocol) -> Option<&ExternalProgram> {
        external_programs(&self.spec).find(|it| it.protocol == protocol)
    }

    pub(crate) fn checker(&self) -> &Checker {
        self.spec.checker.as_ref().unwrap_or(&self.comparison)
    }

    /// A broken format is an error only for what needs it.
    pub(crate) fn format(&self) -> Result<Option<&Format>> {
        self.format.as_ref().map(Option::as_ref).map_err(|error| anyhow!("{error:#}"))
    }

    /// Whether a stress test makes its inputs from the format.
    pub fn generates_by_format(&self) -> bool {
        matches!(programs::generator(self, None), Ok(Some(programs::Generator::Format(_))))
    }

    /// Whether its `objective` or its official tools say that it has scores in place of answers.
    pub(crate) fn is_heuristic(&self) -> bool {
        self.problem.settings.objective.is_some() || self.contest_tools.is_some()
    }

    /// Whether a test runs seeds as well as cases.
    pub(crate) fn is_judged_on_seeds(&self) -> bool {
        let has_cases = !self.spec.cases.is_empty() || !self.problem.listing.cases.is_empty();
        self.is_heuristic() || (*self.checker() == Checker::Scorer && !has_cases)
    }

    /// With a line on what the import could not follow, if there is any such thing.
    pub(crate) fn qualified(&self, mut summary: report::Summary) -> report::Summary {
        if let all @ [_, ..] = &self.problem.settings.not_followed[..] {
            let all = all.join("; ").replace(char::is_control, " ");
            summary.warnings.push(format!(
                "the official result may differ (`not-followed` in Cargo.toml): {all}"
            ));
            summary.is_certain = false;
        }
        summary
    }

    /// Why no program can be judged, if the problem is interactive and has no interactor.
    pub(crate) fn lacks_interactor(&self, label: &str) -> Option<report::Summary> {
        let has_one = self.spec.interactor.is_some() || self.contest_tools.is_some();
        (self.problem.settings.interactive && !has_one).then(|| {
            let line = format!(
                "{label}: interactive, so it needs interactor.py, or an interactor in spec.rs"
            );
            report::Summary::new(report::Outcome::NothingToJudge, line)
        })
    }
}

fn comparison(settings: &Settings) -> Comparison {
    let tokens = Comparison::tokens();
    let how = if settings.ignore_case { tokens.ignore_ascii_case() } else { tokens };
    let how = settings.absolute_error.map_or(how, |error| how.absolute_error(error));
    settings.relative_error.map_or(how, |error| how.relative_error(error))
}

pub fn external_programs(spec: &Description) -> impl Iterator<Item = &ExternalProgram> {
    let checker = spec.checker.iter().filter_map(|checker| match checker {
        Checker::External(program) => Some(program),
        _ => None,
    });
    checker.chain(spec.interactor.iter().filter_map(|interactor| match interactor {
        Interactor::External(program) => Some(program),
        Interactor::Function => None,
    }))
}

/// Refuses a spec that could not tell right from wrong.
fn validate(spec: &Description) -> judge::Result {
    if let Some(Checker::BuiltIn(how)) = spec.checker {
        how.validate()?;
    }
    if spec.interactor.is_some() && spec.next_passes > 0 {
        let advice = "an interactor asks for another pass itself, with `solution.next_pass(input)`";
        return Err(judge::Rejection::fail(advice));
    }
    Ok(())
}
