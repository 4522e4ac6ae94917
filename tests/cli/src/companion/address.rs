//! What a problem's URL says: which problem it is, and what a contestant would call it.

use crate::name;
use crate::name::slug;
use crate::url::Url;
use anyhow::{Context, Result};

/// A short, valid name: from the URL on a known judge, and else from the title.
pub fn name(url: &str, title: &str) -> String {
    let name = slug(&code(&Url::parse(url), title).unwrap_or(title.into()));
    if name::check(&name).is_ok() { name } else { slug(&format!("problem {name}")) }
}

/// Equal for two sendings of one problem. Some judges have a whole contest on one page, so an
/// unknown judge's problems differ by title too.
pub fn identity(url: &str, title: &str) -> String {
    let url = Url::parse(url);
    code(&url, title).unwrap_or(format!(
        "{}/{}?{}\n{title}",
        url.host,
        url.segments.join("/"),
        url.query
    ))
}

/// The contest that a page belongs to, on a judge whose contests reuse problems.
pub fn contest(url: &str) -> Option<String> {
    match Url::parse(url).segments[..] {
        ["contests", contest, "tasks" | "problems", _] => Some(contest.into()),
        _ => None,
    }
}

/// The address to submit to. Submitters know Codeforces only by its own host, and a problem only by
/// its index, which the page of a contest and `/problem/0` leave out.
pub fn for_submitting(url: &str, title: &str) -> Result<String> {
    let page = Url::parse(url);
    let is_codeforces = ["codeforces.com", "codeforces.ml", "codeforces.net", "codeforc.es"];
    if !page.is_web_page() || !is_codeforces.iter().any(|host| page.is_on(host)) {
        return Ok(url.into());
    }
    let mut path = page.segments;
    if path.last() == Some(&"problems") {
        path.splice(path.len() - 1.., ["problem", "0"]);
    }
    if let Some(index @ &mut "0") = path.last_mut() {
        *index = letter(title).with_context(|| {
            format!("the `url`, {url}, has no problem's index, and the title does not start with one; put the letter in the `url`")
        })?;
    }
    Ok(format!("https://codeforces.com/{}", path.join("/")))
}

fn is_letter(code: &str) -> bool {
    code.len() <= 2 && code.starts_with(|first: char| first.is_ascii_uppercase())
}

/// "B2. Title" and "B - Title" both start with the letter.
fn letter(title: &str) -> Option<&str> {
    let (word, rest) = title.split_once(['.', ' '])?;
    let is_set_off = title[word.len()..].starts_with('.') || rest.starts_with("- ");
    (is_letter(word) && is_set_off).then_some(word)
}

/// What a known judge calls a problem, by whatever route it was reached.
fn code(url: &Url, title: &str) -> Option<String> {
    let sites = [
        "acmicpc",
        "atcoder",
        "codechef",
        "codeforc",
        "codeforces",
        "cses",
        "kattis",
        "luogu",
        "spoj",
        "usaco",
        "yosupo",
    ];
    let site = url.host.split('.').find(|label| sites.contains(label))?;
    let letter = || letter(title);
    let code = match (site, &url.segments[..]) {
        ("codeforces" | "codeforc", path) => match *path {
            [.., "contest" | "gym", contest, "problem", "0"]
            | [.., "contest" | "gym", contest, "problems"]
            | [.., "problem" | "gymProblem", contest, "0"] => format!("cf-{contest}{}", letter()?),
            [.., "contest" | "gym", contest, "problem", index]
            | [.., "problem" | "gymProblem", contest, index] => format!("cf-{contest}{index}"),
            _ => return None,
        },
        ("atcoder", ["contests", contest, "tasks_print"]) => {
            format!("{}_{}", contest.replace('-', "_"), letter()?)
        }
        ("atcoder", [.., "tasks", task]) => task.to_string(),
        ("acmicpc", ["contest", "problem", contest, number]) => format!("boj-{contest}-{number}"),
        ("acmicpc", [.., number]) => format!("boj-{number}"),
        ("codechef", [.., code]) => format!("cc-{code}"),
        ("cses", [contest, _, code]) if !code.starts_with(|first: char| first.is_ascii_digit()) => {
            format!("cses-{contest}-{code}")
        }
        ("kattis", [.., contest, "problems", code]) if is_letter(code) => {
            format!("kattis-{contest}-{code}")
        }
        ("usaco", _) => format!("usaco-{}", url.parameter("cpid")?),
        ("yosupo", [.., code]) => format!("lc-{code}"),
        // A language or a tab may follow the code, as in `/problems/TEST/en/`.
        ("kattis" | "spoj", path) if path.contains(&"problems") => {
            format!("{site}-{}", path.iter().skip_while(|&&part| part != "problems").nth(1)?)
        }
        ("cses" | "kattis" | "luogu" | "spoj", [.., code]) => format!("{site}-{code}"),
        _ => return None,
    };
    Some(code.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::{for_submitting, identity, name};

    #[test]
    fn a_submitter_gets_the_main_host_and_the_problems_index() {
        let submitted = "https://codeforces.com/contest/4/problem/B2";
        for url in [
            submitted,
            "https://codeforces.com/contest/4/problem/0",
            "http://m1.codeforces.com/contest/4/problem/B2/?locale=ru",
            "https://codeforc.es/contest/4/problems",
        ] {
            assert_eq!(for_submitting(url, "B2. Sum").unwrap(), submitted);
        }
        assert!(for_submitting("https://codeforces.com/contest/4/problem/0", "A Sum").is_err());
        assert_eq!(for_submitting("https://cses.fi/task/0", "").unwrap(), "https://cses.fi/task/0");
    }

    #[test]
    fn names_are_those_a_contestant_would_guess() {
        for (url, title, expected) in [
            ("https://codeforces.com/contest/118/problem/A", "", "cf-118a"),
            ("https://codeforces.com/problemset/problem/1900/B2?locale=en", "", "cf-1900b2"),
            ("https://m1.codeforces.com/group/x/contest/5/problem/C/", "", "cf-5c"),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a", "", "abc300_a"),
            ("https://www.codechef.com/problems/CHSQR", "", "cc-chsqr"),
            ("https://cses.fi/problemset/task/1068/", "", "cses-1068"),
            ("https://cses.fi/345/task/A", "", "cses-345-a"),
            ("https://www.acmicpc.net/contest/problem/777/3", "", "boj-777-3"),
            (
                "https://usaco.org/index.php?page=viewproblem2&cpid=567",
                "Problem 1. Fence",
                "usaco-567",
            ),
            ("https://open.kattis.com/problems/guess", "", "kattis-guess"),
            ("https://open.kattis.com/problems/guess/sv", "", "kattis-guess"),
            ("https://www.spoj.com/problems/PRIME1/en/", "", "spoj-prime1"),
            ("https://www.spoj.com/SHORTEN/problems/TEST/", "", "spoj-test"),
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
        for routes in [
            &[
                "https://codeforces.com/contest/118/problem/A",
                "http://www.codeforces.com/problemset/problem/118/a/?locale=ru",
                "https://codeforces.com/contest/118/problems",
                "https://mirror.codeforces.com/contest/118/problem/0",
                "https://codeforc.es/problemset/gymProblem/118/A",
            ][..],
            &["https://www.codechef.com/problems/BUS", "https://codechef.com/START9/problems/BUS/"],
            &[
                "https://open.kattis.com/problems/guess",
                "https://nac.kattis.com/contests/x/problems/guess",
            ],
            &[
                "https://atcoder.jp/contests/abc1/tasks/arc9_a",
                "https://atcoder.jp/contests/arc9/tasks/arc9_a",
            ],
            &[
                "http://www.usaco.org/index.php?page=v&cpid=5",
                "https://usaco.org/index.php?cpid=5&lang=fr",
            ],
            &["https://www.judge.example/1/", "http://judge.example/1#top"],
        ] {
            let first = identity(routes[0], "A. Task");
            routes
                .iter()
                .for_each(|route| assert_eq!(identity(route, "A. Task"), first, "{route}"));
        }
        let whole_contest = "https://codeforces.com/contest/118/problems";
        assert_ne!(identity(whole_contest, "A. Task"), identity(whole_contest, "B2. Task"));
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
