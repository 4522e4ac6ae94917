use crate::{FORMATS, parsed, small};
use input_format::{Format, Plan, Shape};

const CLEAN: &str =
    "t=1..1e4\nt times:\n  n=1..2e5 k=0..n-1\n  a[n]=-1e9..1e9 distinct\nsum n <= 2e5\n";

#[test]
fn a_format_as_people_type_it_means_the_same() {
    let inputs = |source: &str| {
        [small(5), Plan::Largest(Shape::ManyTests)]
            .map(|plan| parsed(source).generate(plan, 1).unwrap().text)
    };
    let expected = inputs(CLEAN);
    for typed in [
        CLEAN.replace("2e5", "2*10^5").replace("n=1..", "n = 1 .. "),
        CLEAN.replace("2e5", "200_000").replace("1e9", "10**9"),
        CLEAN.replace("2e5", "2·10^5").replace("<=", "≤").replace('-', "−"),
        CLEAN.to_uppercase(),
        CLEAN.replace("n=", "N=").replace("times", "Times"),
        CLEAN.replace('\n', "  # t times: 1 | 2\n"),
        CLEAN.replace('\n', " // a note\n\n"),
        CLEAN.replace("  ", "\t").replace(' ', "\t"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', " # a note\r"),
        CLEAN.replace(" k=", ", k=").replace("\nsum n", "\n  sum of n").replace(' ', "\u{A0}"),
    ] {
        assert!(inputs(&typed) == expected, "{typed}");
    }
}

#[test]
fn a_mistake_has_its_place_and_its_cause() {
    for (source, expected) in [
        ("len=1..9\na[lne]=1..9", "2:3: unknown name `lne`; did you mean `len`?"),
        ("n=1..200,000", "1:6: write a number with no spaces, commas or points"),
        ("n=1..200 000", "1:6: write a number with no spaces"),
        ("n=1..9 k=1..2n", "1:14: a number runs into a name"),
        ("x=0..0.5", "1:6: a format has only integers"),
        ("n=1-9", "1:3: write a range with two points"),
        ("1 <= n <= 9", "1:3: unexpected `<=`"),
        ("n=9..1", "1:3: the range 9..1 is empty"),
        ("n=1..10^99", "1:6: the arithmetic overflows"),
        ("n=1..9\na[n]=1..9 distnict", "2:11: unexpected `distnict`: did you mean `distinct`?"),
        ("n=1..9\nn times:", "2:1: nothing follows `times:`"),
        ("n=1..9\n  k=1..9", "2:3: this line is indented"),
        ("t=1..9\nt times:\n  n=1..9\n\tk=1..9", "4:2: this indentation matches no line above"),
        ("s[3]=\"a-z", "1:10: expected a closing quote"),
        ("n=1..2,500", "1:6: write a number with no spaces, commas"),
        ("n=1..2⋅105", "1:8: this looks like a power"),
        ("p=0.0..1.0", "1:3: a format has only integers"),
        ("s[3]=\"0,1\"", "1:6: write an alphabet with no commas"),
        ("s[3]=\"01\" where sum(s) < 2", "1:17: a string has no sum"),
        ("n=1..9\na[n]=1..9 unique", "2:11: unexpected `unique`: a rule follows its field"),
        ("n=1..9\nn is even", "2:1: unexpected `n`"),
        ("n=1..9\ndistinct", "2:1: unexpected `distinct`"),
        ("s[3]=\"AB\"\nsum count(s,\"A\") = 1", "2:5: unexpected `count("),
        ("# nothing", "1:1: the format describes no line"),
    ] {
        let error = Format::parse(source).map(drop).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn damaged_formats_are_refused_or_work_without_a_panic() {
    let pieces = [
        "",
        " ",
        "\n",
        "\n  ",
        "n",
        "i",
        "0",
        "-",
        "^",
        "/",
        "%",
        "(",
        ")",
        "[",
        "]",
        "\"",
        "|",
        "=",
        "..",
        ",",
        "é",
        "1e37",
        " times:",
        " where ",
        " tree",
        " distinct",
        " sorted",
        "sum ",
        "min(",
        "{",
    ];
    let (mut rng, mut generated) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..2000 {
        let mut source: Vec<char> = FORMATS[rng.usize(..FORMATS.len())].chars().collect();
        for _ in 0..rng.usize(1..3) {
            let at = rng.usize(..source.len());
            source.splice(
                at..source.len().min(at + rng.usize(..3)),
                pieces[rng.usize(..pieces.len())].chars(),
            );
        }
        let Ok(format) = Format::parse(&String::from_iter(&source)) else { continue };
        if let Ok(input_format::Generated { text, .. }) = format.generate(small(seed), seed) {
            let mut attempts = 0..20;
            let judge = |_: &[u8]| {
                attempts
                    .next()
                    .map_or(input_format::Candidate::OutOfTime, |_| input_format::Candidate::Fails)
            };
            assert!(format.read(&format.read(&text).unwrap().shrink(judge)).is_ok());
            generated += 1;
        }
    }
    assert!(generated > 100, "{generated}");
}

/// Each `format` block of the manual is followed by a `text` block with an input that fits it.
#[test]
fn the_examples_of_the_manual_work() {
    let page = include_str!("../../../../docs/format.md");
    let blocks: Vec<_> =
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect();
    let examples: Vec<_> = blocks.windows(2).filter(|pair| pair[0].0 == "format").collect();
    for pair in &examples {
        let format = parsed(pair[0].1);
        format
            .read(pair[1].1.as_bytes())
            .unwrap_or_else(|mismatch| panic!("{mismatch}\n{}", pair[0].1));
        for plan in [small(7), Plan::Largest(Shape::Highest)] {
            format.generate(plan, 0).unwrap_or_else(|error| panic!("{error}\n{}", pair[0].1));
        }
    }
    assert!(examples.len() >= 5);
}

#[test]
fn each_shorthand_allows_what_it_says() {
    for (source, fits, breaks) in [
        ("n=1..9\np[n]=permutation", "3 2 3 1", "3 2 4 1"),
        ("n=1..9\np[n]=0..99 permutation", "3 2 0 1", "3 2 3 1"),
        ("a,b=-9..9 where abs(a-b) <= 2", "-1 1", "2 -1"),
        ("N=1..9 M=0..N(N-1)/2", "4 6", "4 7"),
        ("n=1..2·10⁵", "200000", "200001"),
        ("s[2]=\"0..9\"", "58", "5."),
        ("2 times: s[1..9]=\"a\"\nsum s <= 3", "a aa", "aa aa"),
        ("a[3]=1..9\nb[3]=1..a[i]", "1 2 3 1 2 3", "1 2 3 1 3 3"),
        ("a[3]=a[i-1]+1..9", "1 4 9", "1 4 4"),
        ("a[3]=1..9 where a[i] != a[i+1]", "1 2 1", "1 2 2"),
        ("a[2],b[2]=1..9 where a[i] < 5", "1 2 9 9", "1 5 9 9"),
        ("s[3]=\"ab\" where s[i] != s[i-1]", "aba", "abb"),
        ("3 times: x=1..9 where x > x[i-1]", "1 2 9", "1 3 3"),
    ] {
        let format = parsed(source);
        assert!(
            format.read(fits.as_bytes()).is_ok() && format.read(breaks.as_bytes()).is_err(),
            "{source}"
        );
    }
}
