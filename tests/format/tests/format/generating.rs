use crate::{FORMATS, numbers, parsed, small};
use input_format::{Plan, Shape};
use std::collections::HashSet;

fn largest(source: &str, shape: Shape) -> Vec<i128> {
    numbers(&parsed(source).generate(Plan::Largest(shape), 1).unwrap().text)
}

#[test]
fn whatever_is_generated_fits_and_depends_on_its_seed_alone() {
    for source in FORMATS {
        let (format, mut distinct) = (parsed(source), HashSet::new());
        let plans = (0..60).map(small).chain(format.shapes().into_iter().map(Plan::Largest));
        for (plan, seed) in plans.zip(0..) {
            let text = format
                .generate(plan, seed)
                .unwrap_or_else(|error| panic!("{error}\n{source}\n{plan:?}"))
                .text;
            assert_eq!(format.read(&text).unwrap().text(), text);
            assert_eq!(format.generate(plan, seed).unwrap().text, text);
            distinct.insert(text);
        }
        assert!(distinct.len() > 40, "{source}");
    }
}

#[test]
fn each_shape_is_what_its_name_says() {
    let source = "t=1..4\nt times:\n  n=1..3\n  a[n]=10..20\nsum n <= 3";
    assert_eq!(largest(source, Shape::Highest), [1, 3, 20, 20, 20]);
    assert_eq!(largest(source, Shape::Lowest), [1, 3, 10, 10, 10]);
    assert_eq!(largest(source, Shape::Ascending), [1, 3, 10, 15, 20]);
    assert_eq!(largest(source, Shape::Descending), [1, 3, 20, 15, 10]);
    assert_eq!(largest(source, Shape::ManyTests)[..2], [3, 1]);
    assert!(!parsed("n=1..9\nn times: x,y=1..9").shapes().contains(&Shape::ManyTests));
}

#[test]
fn trees_include_a_path_and_a_star() {
    assert_eq!(largest("n=2..4\nn-1 times: u,v=1..n tree", Shape::Highest), [4, 1, 2, 2, 3, 3, 4]);
    assert_eq!(largest("n=2..4\nn-1 times: u,v=1..n tree", Shape::Lowest), [4, 1, 2, 1, 3, 1, 4]);
    assert_eq!(largest("n=2..4\np[n-1]=1..i", Shape::Highest), [4, 1, 2, 3]);
    assert_eq!(largest("n=2..4\np[n-1]=1..i", Shape::Lowest), [4, 1, 1, 1]);
}

#[test]
fn a_name_that_only_bounds_positions_is_a_size_too() {
    assert_eq!(
        largest("n=2..1000 m=1..2\nm times: u,v=1..n", Shape::Lowest),
        [1000, 2, 1, 1, 1, 1]
    );
    assert_eq!(largest("x=2..1e9 m=1..2\na[m]=1..x", Shape::Lowest), [2, 2, 1, 1]);
    assert_eq!(largest("t=1..9\nt times: n=1..50\nsum n <= 50", Shape::Lowest), [1, 50]);
}

#[test]
fn small_inputs_have_large_values_only_when_asked() {
    let format = parsed("t=1..1e4\nt times: n=1..1e18");
    let values = |value_bits| {
        let plan = Plan::Small { sizes: 5, tests: 100, value_bits };
        Vec::from_iter((0..20).flat_map(|seed| numbers(&format.generate(plan, seed).unwrap().text)))
    };
    assert!(values(0).iter().all(|&value| value < 200));
    assert!(values(20).iter().all(|&value| value < 1 << 21));
    assert!(values(125).contains(&10i128.pow(18)));
    let digits: HashSet<_> = values(125).iter().map(|value| value.ilog10()).collect();
    assert_eq!(digits.len(), 19);
}

/// The sizes of each shape, with none repeated.
fn proportions(source: &str) -> Vec<String> {
    let (format, mut seen) = (parsed(source), Vec::new());
    for shape in format.shapes() {
        let input = format.generate(Plan::Largest(shape), 1).unwrap();
        let sizes = input.sizes + if input.is_short { " short" } else { "" };
        seen.extend(Some(sizes).filter(|sizes| !seen.contains(sizes)));
    }
    seen
}

#[test]
fn each_size_has_its_turn_and_reaches_its_limit() {
    for (source, expected) in [
        (
            "n,m=1..900 where n*m <= 900\nn times: a[m]=1..9",
            &["n=30 m=30", "n=900 m=1", "n=1 m=900"][..],
        ),
        (
            "n,m=2..900 where n*m <= 900\nn times: a[m]=1..9",
            &["n=30 m=30", "n=450 m=2", "n=2 m=450"],
        ),
        ("n=1..99 m=1..n\np[m]=1..n distinct", &["n=99 m=99", "n=99 m=50", "n=99 m=1"]),
        (
            "n=1..40 m=0..999\nm times: u,v=1..n simple connected",
            &["n=40 m=780", "n=40 m=409", "n=40 m=39"],
        ),
        ("n=1..2000\na[n]=0..1000 distinct", &["n=1001"]),
        ("n=5..1e4 q=1..999\nq times: l=1..n r=l..n where r-l >= n-3", &["n=10000 q=999"]),
        ("n=1..999 s=1..1e6\na[n]=1..1e6 where sum(a) <= s", &["n=999"]),
        (
            "t=1..99\nt times:\n  n=1..64\n  a[n]=1..9\nsum n <= 64",
            &["t=1 n=64", "t=64 n=1", "t=8 n=8"],
        ),
    ] {
        assert_eq!(proportions(source), expected, "{source}");
    }
    let words = proportions("n=1..999\nn times: s[1..999]=\"ab\" distinct\nsum len(s) <= 999");
    assert!(words.iter().any(|sizes| sizes.ends_with("short")), "{words:?}");
}

#[test]
fn a_sum_is_spread_over_its_elements() {
    let values = largest("n=1..200 s=1e8..1e9\na[n]=0..s where sum(a) == s", Shape::Random);
    assert!(HashSet::<&i128>::from_iter(&values).len() > 190);
}

#[test]
fn the_usual_worst_cases_are_there() {
    let special = [Shape::Prime, Shape::PowerOfTwo, Shape::ManyDivisors]
        .map(|shape| largest("n=1..1e12", shape)[0]);
    assert_eq!(special, [999_999_999_989, 1 << 39, 963_761_198_400]);
    assert_eq!(largest("a[4]=1..9", Shape::Alternating), [1, 9, 1, 9]);
    assert_eq!(largest("a[4]=1..9", Shape::OneDiffers), [1, 1, 1, 9]);
    assert_eq!(largest("p[6]=1..i", Shape::TallTree), [1, 1, 3, 3, 5, 5]);
    assert_eq!(largest("4 times: u,v=1..5 tree", Shape::TallTree), [1, 2, 1, 3, 3, 4, 3, 5]);
}

#[test]
fn what_cannot_be_made_is_refused_with_its_rule() {
    for (source, cause) in [
        (
            "n=5..9\na[n]=1..3 distinct",
            "2:1: no input was found that fits `a[n]=1..3`: it has fewer than",
        ),
        ("n=1..9 where n > 9", "1:14: no input was found that fits `n > 9`"),
        ("n=1..9 k=n+1..n", "is empty"),
        ("n=2..9\nn times: u,v=1..n tree", "cannot have"),
        ("t=1..9\nt times: n=5..9\nsum n <= 4", "3:1: no input was found that fits `sum n <= 4`"),
        ("n=1e30..1e31 k=1..n*n", "overflows"),
        ("n=1..1e9\na[n]=1..9", "over 256 MB"),
        ("t=1..1e4\nt times:\n  n=1..2e5\n  a[n]=1..1e9", "as in `sum n <= 2e5`?"),
        ("n=1..1e18\nn-1 times: u,v=1..n tree", "over 256 MB"),
    ] {
        let error = parsed(source)
            .generate(Plan::Largest(Shape::Random), 0)
            .map(drop)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}
