use crate::{FORMATS, numbers, parsed, small};
use input_format::{Plan, Shape};
use std::collections::HashSet;

fn largest(source: &str, shape: Shape) -> Vec<i128> {
    numbers(&parsed(source).generate(Plan::Largest(shape), 1).unwrap())
}

#[test]
fn whatever_is_generated_fits_and_depends_on_its_seed_alone() {
    for source in FORMATS {
        let (format, mut distinct) = (parsed(source), HashSet::new());
        let plans = (0..60).map(small).chain(format.shapes().into_iter().map(Plan::Largest));
        for (plan, seed) in plans.zip(0..) {
            let text = format
                .generate(plan, seed)
                .unwrap_or_else(|error| panic!("{error}\n{source}\n{plan:?}"));
            assert_eq!(format.read(&text).unwrap().text(), text);
            assert_eq!(format.generate(plan, seed).unwrap(), text);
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
    let values = |large_values| {
        numbers(&format.generate(Plan::Small { sizes: 5, tests: 100, large_values }, 0).unwrap())
    };
    assert_eq!(values(false)[0], 100);
    assert!(values(false).iter().all(|&value| value < 200));
    assert!(values(true).contains(&10i128.pow(18)));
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
