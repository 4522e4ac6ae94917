use crate::{FORMATS, parsed, small};

#[test]
fn each_rule_rejects_an_input_that_breaks_it_alone() {
    for (source, fitting, broken, cause) in [
        (
            "n=1..9\na[n]=1..5",
            "2\n1 5",
            "2\n1 6",
            "line 2: a has the value 6, which is not in 1..5; the rule is `a[n]=1..5`, at format.txt:2:1",
        ),
        ("n=1..9\na[n]=1..5", "2\r\n\r\n1\n5", "2\n1", "found the end"),
        ("n=1..9", "9", "9 9", "\"9\" follows the end"),
        ("n=1..9", "9", "9.0", "expected an integer"),
        ("a[2]={-1,1}", "1 -1", "1 0", "the value 0"),
        ("s[2..3]=\"a-c-\"", "a-c", "abd", "the value \"d\""),
        ("s[2..3]=\"a-c\"", "ab", "a", "not in 2..3"),
        ("p[3]=1..i", "1 2 3", "1 3 3", "not in 1..2"),
        ("a[3]=1..9 distinct", "3 1 2", "3 1 3", "3 twice"),
        ("a[3]=1..9 sorted", "1 1 2", "1 2 1", "element 3"),
        ("2 times: x,y=1..9 distinct", "1 2\n2 1", "1 2\n1 2", "line 2: this row is there twice"),
        ("2 times: x,y=1..9 sorted", "1 2\n1 3", "1 2\n1 1", "less than"),
        ("3 times: u,v=1..4 tree", "1 2 2 3 3 4", "1 2 2 3 3 1", "closes a cycle"),
        ("2 times: u,v=1..4 simple", "1 2 1 3", "1 2 2 1", "twice"),
        ("2 times: u,v=1..3 connected", "1 2 1 3", "1 2 2 1", "in 2 parts"),
        ("2 times: u,v=1..3 dag", "1 2 1 2", "1 2 2 1", "directed cycle"),
        ("u,v=1..3 where u != v", "1 2", "2 2", "2 and 2"),
        ("1 x=1..3 | 2 y=4..5", "2 4", "2 3", "y has the value 3"),
        ("2 times: n=1..9\nsum n <= 9", "4 5", "5 5", "the sum reaches 10"),
    ] {
        let format = parsed(source);
        assert!(format.read(fitting.as_bytes()).is_ok(), "{source}");
        let mismatch = format.read(broken.as_bytes()).map(drop).unwrap_err().to_string();
        assert!(mismatch.contains(cause), "{mismatch}");
    }
}

#[test]
fn damaged_inputs_are_read_or_rejected_without_a_panic() {
    let pieces = [
        "0",
        "-1",
        " ",
        "\n",
        "99999999999999999999999999999999999999",
        "-170141183460469231731687303715884105728",
        "\u{FF}",
        "a",
        "",
    ];
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(1), [0, 0]);
    for format in FORMATS.map(parsed) {
        for seed in 0..300 {
            let mut text = format.generate(small(seed), seed).unwrap().text;
            let at = rng.usize(..text.len());
            text.splice(
                at..text.len().min(at + rng.usize(..3)),
                pieces[rng.usize(..pieces.len())].bytes(),
            );
            let read = format.read(&text).map(|input| assert!(format.read(&input.text()).is_ok()));
            outcomes[usize::from(read.is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}
