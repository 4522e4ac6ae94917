//! What a problem's URL says: which problem it is, and what a contestant would call it.

use crate::name;

const LONGEST_NAME: usize = 40;
/// Judges whose URLs end in a problem's code, and what goes in front of that code.
const PREFIXES: [(&str, &str); 8] = [
    ("acmicpc", "boj"),
    ("atcoder", ""),
    ("codechef", "cc"),
    ("cses", "cses"),
    ("kattis", "kattis"),
    ("luogu", "luogu"),
    ("spoj", "spoj"),
    ("yosupo", "lc"),
];

/// A short, valid name: from the URL on a known judge, and else from the title.
pub fn name(url: &str, title: &str) -> String {
    let name = slug(&codeforces_code(url).or_else(|| final_code(url)).unwrap_or(title.into()));
    if name::check(&name).is_ok() { name } else { slug(&format!("problem {name}")) }
}

/// Equal for two sendings of one problem. Some judges have a whole contest on one page, so an
/// unknown judge's problems differ by title too.
pub fn identity(url: &str, title: &str) -> String {
    let page = || final_code(url).map(|_| parts(url).join("/"));
    codeforces_code(url).or_else(page).unwrap_or(format!("{url}\n{title}"))
}

/// The host, and then the segments of the path.
fn parts(url: &str) -> Vec<&str> {
    let page = url.split(['?', '#']).next().unwrap_or(url);
    page.split('/').filter(|part| !part.is_empty()).skip(1).collect()
}

fn is_on(host: &str, judge: &str) -> bool {
    host.split('.').any(|label| label == judge)
}

/// The same in a contest, in the problem set and on a mirror.
fn codeforces_code(url: &str) -> Option<String> {
    match parts(url)[..] {
        [host, .., "contest" | "gym", contest, "problem", index]
        | [host, .., "problem", contest, index] => {
            is_on(host, "codeforces").then(|| format!("cf-{contest}{}", index.to_lowercase()))
        }
        _ => None,
    }
}

fn final_code(url: &str) -> Option<String> {
    let [host, .., code] = parts(url)[..] else { return None };
    PREFIXES
        .iter()
        .find(|(judge, _)| is_on(host, judge))
        .map(|(_, prefix)| format!("{prefix} {code}"))
}

fn slug(text: &str) -> String {
    let text = deunicode::deunicode(text).to_ascii_lowercase().replace('\'', "");
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(LONGEST_NAME);
    slug.trim_matches(['-', '_']).into()
}

#[cfg(test)]
mod tests {
    use super::{identity, name};

    #[test]
    fn names_are_those_a_contestant_would_guess() {
        for (url, title, expected) in [
            ("https://codeforces.com/contest/118/problem/A", "", "cf-118a"),
            ("https://codeforces.com/problemset/problem/1900/B2?locale=en", "", "cf-1900b2"),
            ("https://m1.codeforces.com/group/x/contest/5/problem/C/", "", "cf-5c"),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a", "", "abc300_a"),
            ("https://www.codechef.com/problems/CHSQR", "", "cc-chsqr"),
            ("https://cses.fi/problemset/task/1068/", "", "cses-1068"),
            ("https://open.kattis.com/problems/guess", "", "kattis-guess"),
            ("https://judge.example/1", "B. Ёж's Sum!", "b-iozhs-sum"),
            ("", "../../x", "x"),
            ("", "Build", "problem-build"),
            ("", "?!", "problem"),
            ("", &"long ".repeat(99), "long-long-long-long-long-long-long-long"),
        ] {
            assert_eq!(name(url, title), expected);
        }
    }

    #[test]
    fn a_problem_is_one_wherever_it_is_opened_and_no_other() {
        let in_contest = identity("https://codeforces.com/contest/118/problem/A", "A. Task");
        assert_eq!(
            in_contest,
            identity("https://codeforces.com/problemset/problem/118/A?locale=ru", "A. Задача")
        );
        assert_ne!(
            identity("https://cses.fi/1/task/A", "Sum"),
            identity("https://cses.fi/2/task/A", "Sum")
        );
        assert_ne!(
            identity("https://judge.example/?id=1", "Sum"),
            identity("https://judge.example/?id=2", "Sum")
        );
        assert_ne!(
            identity("https://judge.example/all", "A"),
            identity("https://judge.example/all", "B")
        );
    }
}
