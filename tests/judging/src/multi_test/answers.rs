//! Cuts the answer to many tests into the answer to each, as far as the output proves where.

use judge::helper::tokens;
use std::ops::Range;

/// What is known of the parts of an answer.
#[derive(Default)]
pub struct Parts {
    /// Where each of the first tests starts, and then where the last of those ends.
    starts: Vec<usize>,
    /// The first test that surely printed too few or too many tokens.
    pub miscounted: Option<usize>,
}

/// A line that is not blank.
struct Line<'a> {
    start: usize,
    text: &'a [u8],
}

impl Parts {
    /// `outputs` has what each finished test printed, and the one at `failing` is the first that is
    /// known to be wrong.
    pub fn of(answer: &[u8], outputs: &[&[u8]], count: usize, failing: usize) -> Self {
        let lines = lines(answer);
        let mut parts = Self::of_equal_heights(&lines, outputs, count)
            .unwrap_or_else(|| Self::by_tokens(&lines, outputs, count, failing));
        // Until here, these were indices of lines.
        parts
            .starts
            .iter_mut()
            .for_each(|start| *start = lines.get(*start).map_or(answer.len(), |line| line.start));
        parts
    }

    pub fn start(&self, test: usize) -> Option<usize> {
        self.starts.get(test).copied()
    }

    pub fn range(&self, test: usize) -> Option<Range<usize>> {
        Some(self.start(test)?..self.start(test + 1)?)
    }

    /// For a problem in which every test has the same number of lines.
    fn of_equal_heights(answer: &[Line], outputs: &[&[u8]], count: usize) -> Option<Self> {
        let height = Some(answer.len() / count)
            .filter(|&height| height > 0 && answer.len().is_multiple_of(count))?;
        let others: Vec<_> = outputs
            .iter()
            .map(|output| lines(output).len())
            .filter(|&lines| lines != height)
            .collect();
        let is_sure = match height {
            // Only tests with no lines could make up for tests with several.
            1 => !others.contains(&0) || others.iter().all(|&lines| lines == 0),
            _ => outputs.len() == count && count > 2 * others.len() && others.len() <= 1,
        };
        let differs = |&test: &usize| {
            tokens(outputs[test]).count() != line_tokens(&answer[test * height..][..height]).count()
        };
        is_sure.then(|| Parts {
            starts: (0..=count).map(|test| test * height).collect(),
            miscounted: (0..outputs.len()).find(differs),
        })
    }

    /// Each test before the failing one has as many tokens of the answer as it printed.
    fn by_tokens(answer: &[Line], outputs: &[&[u8]], count: usize, failing: usize) -> Self {
        let mut parts = Parts { starts: vec![0], miscounted: None };
        let mut next = 0;
        for (test, output) in outputs.iter().enumerate().take(failing) {
            let Some(height) = height_of(output, &answer[next..]) else {
                // It stopped within a line, which another test would not go on with.
                let is_prefix = tokens(output)
                    .zip(line_tokens(&answer[next..]))
                    .all(|(left, right)| left == right);
                parts.miscounted = Some(test).filter(|_| is_prefix && answer.len() >= count);
                return parts;
            };
            next += height;
            parts.starts.push(next);
        }
        let is_last = failing + 1 == count;
        let height = match outputs.get(failing) {
            Some(own) if outputs.len() == count => {
                height_of_failing(own, &outputs[failing + 1..], &answer[next..])
            }
            _ => is_last.then(|| answer.len() - next),
        };
        parts.starts.extend(height.map(|height| next + height));
        parts
    }
}

/// How many of the first lines of `answer` have just the tokens of `output`.
fn height_of(output: &[u8], answer: &[Line]) -> Option<usize> {
    let (mut unmatched, mut height) = (tokens(output).peekable(), 0);
    while unmatched.peek().is_some() {
        tokens(answer.get(height)?.text)
            .all(|token| unmatched.next() == Some(token))
            .then_some(())?;
        height += 1;
    }
    Some(height)
}

/// How many of the first lines of `answer` belong to the test that printed `own`.
fn height_of_failing(own: &[u8], later: &[&[u8]], answer: &[Line]) -> Option<usize> {
    let (own_lines, later_lines) =
        (lines(own), later.iter().flat_map(|output| lines(output)).collect::<Vec<_>>());
    let height = answer.len().checked_sub(later_lines.len())?;
    let (part, rest) = answer.split_at(height);
    if height == own_lines.len() {
        // Later tests may be wrong too, as long as their lines stand where the answer's do.
        let is_as_long =
            |(left, right): (&Line, &Line)| tokens(left.text).count() == tokens(right.text).count();
        let next_is_right = later.first().is_none_or(|next| height_of(next, rest).is_some());
        return (next_is_right && later_lines.iter().zip(rest).all(is_as_long)).then_some(height);
    }
    // Lines that are only missing or extra may as well be those of the test before or after.
    let (found, expected): (Vec<_>, Vec<_>) = (tokens(own).collect(), line_tokens(part).collect());
    let is_inserted = found.ends_with(&expected) || expected.ends_with(&found);
    let is_appended =
        !later.is_empty() && (found.starts_with(&expected) || expected.starts_with(&found));
    (!is_inserted && !is_appended && line_tokens(&later_lines).eq(line_tokens(rest)))
        .then_some(height)
}

fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let mut end = 0;
    let lines = text.split_inclusive(|&byte| byte == b'\n').map(|text| {
        end += text.len();
        Line { start: end - text.len(), text }
    });
    lines.filter(|line| tokens(line.text).next().is_some()).collect()
}

fn line_tokens<'a>(lines: &'a [Line]) -> impl Iterator<Item = &'a [u8]> {
    lines.iter().flat_map(|line| tokens(line.text))
}

#[cfg(test)]
mod tests {
    use super::Parts;

    /// `|` separates tests and `/` ends a line.
    fn cut(answer: &str, outputs: &str, failing: usize) -> (Option<String>, Option<usize>) {
        let (answer, outputs) = (answer.replace('/', "\n"), outputs.replace('/', "\n"));
        let outputs: Vec<_> = outputs.split('|').map(str::as_bytes).collect();
        let parts = Parts::of(answer.as_bytes(), &outputs, outputs.len(), failing);
        (parts.range(failing).map(|range| answer[range].replace('\n', "/")), parts.miscounted)
    }

    #[test]
    fn an_answer_is_cut_only_where_that_is_sure() {
        for (answer, outputs, failing, expected) in [
            ("1/2/3/", "1/|9/|9/", 1, Some("2/")),
            ("a/1/b/2/c/3/", "a/1/|b/|c/3/", 1, Some("b/2/")),
            ("NO/YES/1 2/NO/", "NO/|NO/|NO/", 1, Some("YES/1 2/")),
            ("1/2/3/4/5/6/7/", "1/|2/0/|4/|5/0/7/", 1, Some("2/3/")),
            ("NO/YES/1 2/NO/YES/3/NO/", "NO/|NO/|NO/|NO/|NO/", 1, None),
            ("1/2/3/4/", "1/|2/|4/", 2, None),
            ("YES/5/NO/NO/NO/NO/", "NO/|NO/|YES/7/|NO/|NO/", 0, None),
        ] {
            assert_eq!(cut(answer, outputs, failing).0.as_deref(), expected, "{answer} {outputs}");
        }
    }

    #[test]
    fn a_test_that_prints_too_little_is_found_although_the_difference_comes_later() {
        assert_eq!(cut("1/1/1/2/", "1/||1/|2/", 3).1, Some(1));
        assert_eq!(cut("1 1/1/2/2/", "1/|1/|2/2/", 2).1, Some(0));
        assert_eq!(cut("1 2/3 4/", "1/2/|3/5/", 1).1, None);
    }
}
