//! Which problem a name means.

use crate::problem::ProblemDir;
use anyhow::{Result, bail};

/// The one problem that `name` can mean. The first rule that any problem meets decides.
pub fn find(problems: Vec<ProblemDir>, name: &str) -> Result<ProblemDir> {
    let wanted = words(name);
    let spellings = |problem: &ProblemDir| [words(&problem.path), words(&problem.name)];
    let rules: [&dyn Fn(&ProblemDir) -> bool; 6] = [
        &|problem| problem.path == name,
        &|problem| problem.name == name || problem.folder.ends_with(name),
        &|problem| spellings(problem).contains(&wanted),
        &|problem| spellings(problem).iter().any(|own| own.ends_with(&wanted)),
        &|problem| {
            spellings(problem).iter().any(|own| own.windows(wanted.len()).any(|run| run == wanted))
        },
        // Last, since it reads every manifest.
        &|problem| problem.contest_name().is_some_and(|own| words(&own).ends_with(&wanted)),
    ];
    for is_like in rules.into_iter().take(if wanted.is_empty() { 1 } else { usize::MAX }) {
        match &problems.iter().filter(|problem| is_like(problem)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok((*only).clone()),
            several => {
                let paths: Vec<_> = several.iter().map(|problem| problem.path.as_str()).collect();
                bail!("{name:?} can mean several problems: {}", paths.join(", "));
            }
        }
    }
    let lower = name.to_lowercase();
    let distance = |problem: &&ProblemDir| {
        let known = problem.path.to_lowercase();
        (!known.contains(&lower), strsim::damerau_levenshtein(&known, &lower))
    };
    match problems.iter().min_by_key(distance) {
        Some(nearest) => bail!("there is no problem \"{name}\"; the nearest is {}", nearest.path),
        None => bail!("there is no problem \"{name}\""),
    }
}

/// Runs of letters and runs of digits, so that `118c` is in `cf-118c` and not in `cf-1118c`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.to_lowercase().chars().collect();
    let kind = |letter: &char| (letter.is_alphabetic(), letter.is_numeric());
    let runs = letters.chunk_by(|left, right| kind(left) == kind(right));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use crate::ProblemDir;

    #[test]
    fn a_name_finds_the_one_problem_that_it_can_mean() {
        let paths = ["a", "abc1/a", "abc1/b", "abc2/b", "cf-118c", "cf-1118c", "cf-7d1", "cf-7d2"];
        let find = |name| {
            let problems = paths.map(|path| ProblemDir::at("/nowhere".as_ref(), path));
            super::find(problems.into(), name)
                .map_or_else(|error| error.to_string(), |found| found.path)
        };
        for (name, expected) in [
            ("a", "a"),
            ("118C", "cf-118c"),
            ("abc1a", "abc1/a"),
            ("2b", "abc2/b"),
            ("b", "\"b\" can mean several problems: abc1/b, abc2/b"),
            ("7d", "\"7d\" can mean several problems: cf-7d1, cf-7d2"),
            ("18c", "there is no problem \"18c\"; the nearest is cf-118c"),
            ("", "there is no problem \"\"; the nearest is a"),
        ] {
            assert_eq!(find(name), expected);
        }
    }
}
