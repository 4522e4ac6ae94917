//! How a problem's output is to be compared. In doubt, it stays strict.

use crate::statement::{Statement, sentences};

/// What the output section allows.
#[derive(Debug, Default, PartialEq)]
pub struct Judging {
    /// Whether letter case is free.
    pub ignores_case: bool,
    /// How far a number may be off.
    pub absolute_error: Option<f64>,
    /// The same, as a share of the answer.
    pub relative_error: Option<f64>,
    /// Whether another output than the answer may be right.
    pub has_several_answers: bool,
}

impl Statement {
    /// Goes by the output section, and by the samples' `answers`.
    pub fn judging(&self, answers: &[&str]) -> Judging {
        let (mut judging, section) = (Judging::default(), self.output.join(" "));
        let tokens = || answers.iter().flat_map(|answer| answer.split_whitespace());
        for sentence in sentences(&self.output) {
            let any_case = pattern!(
                r"\b(?:can|may|allowed to)\b.*\bin (?:any|arbitrary|either) (?:letter )?(?:case|register)\b|\b(?:is|are) case[- ]insensitive"
            );
            if any_case.is_match(&sentence) && !pattern!(r"\b(?:not|cannot)\b").is_match(&sentence)
            {
                // Any other word of an answer may need its case.
                let is_named = |word: &str| {
                    section
                        .split(|it: char| !it.is_alphabetic())
                        .any(|own| own.eq_ignore_ascii_case(word) && word.len() > 1)
                };
                judging.ignores_case =
                    tokens().filter(|it| it.contains(char::is_alphabetic)).all(is_named);
            }
            let error = pattern!(r"\b(?:error|difference|precision|accuracy)\b.*?\$(?:[^$]*[≤<])?10\^\(-(\d{1,2})\)\$").captures(&sentence);
            let error = error
                .and_then(|it| format!("1e-{}", &it[1]).parse::<f64>().ok())
                .filter(|&it| it < 1.0);
            if error.is_some()
                && tokens().any(|it| it.contains('.'))
                && judging.absolute_error.or(judging.relative_error).is_none()
            {
                let is_relative = pattern!(r"\brelative\b").is_match(&sentence);
                judging.relative_error = error.filter(|_| is_relative);
                judging.absolute_error =
                    error.filter(|_| !is_relative || pattern!(r"\babsolute\b").is_match(&sentence));
            }
            let several = pattern!(
                r"\b(?:multiple|several|many|more than one)\b.*\b(?:(?:print|output|choose|return|find|give) (?:out )?any\b|any (?:one |of them |of these |such \w+ )?(?:is|will|would|can|may)\b)",
                r"|\b(?:print|output) any (?:of (?:them|these|those)|one|valid|such|possible|suitable|correct)\b|\bany (?:\w+ ){1,2}(?:that|which|satisfying)\b.*\b(?:accepted|correct)\b",
                r"|\b(?:print|output)\w*\b.*\bin any order\b",
            );
            let picks_one =
                pattern!(r"\bany (?:case|letter)|lexicographic|\b(?:not|cannot) (?:print|output)")
                    .is_match(&sentence);
            judging.has_several_answers |= several.is_match(&sentence) && !picks_one;
        }
        judging
    }
}
