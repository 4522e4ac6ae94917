//! The combinations that `PARAMS="A=1,2 B=3"` stands for.

use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;

const MOST_COMBINATIONS: usize = 1000;

/// The values of the environment variables for each run.
#[derive(Clone)]
pub struct Combinations(pub Vec<BTreeMap<String, String>>);

/// With no parameters, there is one combination.
pub fn parse(text: &str) -> Result<Combinations> {
    let mut combinations = vec![BTreeMap::new()];
    for word in shlex::split(text).context("it has an unclosed quote")? {
        let (name, values) = word.split_once('=').with_context(|| {
            format!("{word:?} is not NAME=VALUE,VALUE; write no spaces within one")
        })?;
        let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        ensure!(is_name, "{name:?} is no name for an environment variable");
        ensure!(!combinations[0].contains_key(name), "{name} is given twice");
        let values: Vec<_> = values.split(',').collect();
        ensure!(
            !values.contains(&""),
            "{name} has an empty value; write no spaces within NAME=VALUE,VALUE"
        );
        ensure!(
            !values.iter().any(|value| value.contains('=')),
            "put a space between two parameters, not a comma"
        );
        ensure!(
            combinations.len() * values.len() <= MOST_COMBINATIONS,
            "that makes more than {MOST_COMBINATIONS} runs"
        );
        ensure!(
            (1..values.len()).all(|at| !values[..at].contains(&values[at])),
            "{name} has one value twice"
        );
        let with = |earlier: &BTreeMap<_, _>, value: &str| {
            earlier.clone().into_iter().chain([(name.into(), value.into())]).collect()
        };
        combinations = combinations
            .iter()
            .flat_map(|earlier| values.iter().map(|value| with(earlier, value)))
            .collect();
    }
    Ok(Combinations(combinations))
}
