//! What sentences say of a string's length and its letters.

use crate::expression;
use crate::model::{Id, Kind, Model, Term};
use crate::phrases::{ADJECTIVES, COUNT, NUMBER_WORDS};
use crate::relations::compare;

const ALPHABETS: [(&str, &str); 6] = [
    (r"(?:lower|upper)[ -]?(?:case)? (?:and/or|and|or) (?:lower|upper)[ -]?case", "a-zA-Z"),
    (r"lower[ -]?case|small", "a-z"),
    (r"upper[ -]?case|capital", "A-Z"),
    (r"binary(?: digits?)?|zero(?:e?s)? (?:and|or) ones?", "01"),
    (r"(?:decimal )?digits?", "0-9"),
    (r"parentheses|bracket sequence", "()"),
];

/// The formula of a count that may be a word.
pub fn count(text: &str) -> String {
    let word = NUMBER_WORDS.iter().position(|word| word.eq_ignore_ascii_case(text));
    word.map_or(text.trim_matches('$').into(), |index| (index + 1).to_string())
}

/// Takes what `pattern` finds out of `text`, and gives its groups for each find.
pub fn take(text: &mut String, pattern: &regex_lite::Regex) -> Vec<Vec<String>> {
    let groups = |found: regex_lite::Captures| {
        found.iter().skip(1).flatten().map(|it| it.as_str().into()).collect()
    };
    let found = pattern.captures_iter(text).map(groups).collect();
    *text = pattern.replace_all(text, " ").into_owned();
    found
}

/// Takes the phrases on the length of these strings out of `text`.
pub fn take_length(model: &mut Model, ids: &[Id], text: &mut String) -> Option<()> {
    const LENGTH: &str = r"\b(?:lengths?|sizes?)(?: of)?(?: is| are)?";
    let mut bounds = Vec::new();
    if !pattern!(r"\b(?:lengths?|sizes?|long|characters|letters|digits|symbols|non-?empty)\b")
        .is_match(text)
    {
        return Some(());
    }
    for found in take(
        text,
        pattern!(
            "(?:",
            LENGTH,
            r" (?:between|from)|between) ",
            COUNT,
            " (?:and|to) ",
            COUNT,
            "(?: characters| letters)?(?: long)?"
        ),
    ) {
        bounds.extend([('≥', count(&found[0])), ('≤', count(&found[1]))]);
    }
    for found in take(text, pattern!(LENGTH, " ", COUNT, " to ", COUNT)) {
        bounds.extend([('≥', count(&found[0])), ('≤', count(&found[1]))]);
    }
    let at_most = pattern!(
        "(?:",
        LENGTH,
        " )?(?:at most|(?:no|not) (?:more|longer|greater) than|up to|not exceeding|(?:does not|doesn['’]t) exceed) ",
        COUNT
    );
    bounds.extend(take(text, at_most).iter().map(|found| ('≤', count(&found[0]))));
    bounds.extend(
        take(text, pattern!("(?:", LENGTH, " )?at least ", COUNT))
            .iter()
            .map(|found| ('≥', count(&found[0]))),
    );
    bounds.extend(take(text, pattern!("non-?empty")).iter().map(|_| ('≥', "1".into())));
    let exact = pattern!(
        LENGTH,
        "(?: exactly| equal to)? ",
        COUNT,
        r"|(?:exactly )?(\$[^$=]+\$|\d+|two|three|four|five|six|seven|eight|nine|ten)( ",
        ADJECTIVES,
        "(?:characters|letters|digits|symbols))"
    );
    for found in take(text, exact) {
        let term = expression::term(model, &count(&found[0]))?;
        ids.iter().all(|id| !term.variables.contains(id)).then_some(())?;
        ids.iter().for_each(|&id| model.variables[id].length = Some(count(&found[0])));
        *text += found.get(1).map_or("", |words| words);
    }
    for (&id, (sign, bound)) in
        ids.iter().flat_map(|id| bounds.iter().map(move |bound| (id, bound)))
    {
        let bound: Term = expression::term(model, bound)?;
        compare(model, model.term(id), *sign, bound)?;
    }
    Some(())
}

/// Takes the phrases that name letters out of `text`, and gives those as an alphabet.
pub fn take_alphabet(text: &mut String) -> String {
    const ONE: &str = r#"(?:["'“‘«]?`["']?([^`\s])["']?`["'”’»]?|["'“‘]\$?([^\s$])\$?["'”’]|\$["']?([0-9A-Z.#*()])["']?\$)"#;
    static KINDS: std::sync::LazyLock<Vec<regex_lite::Regex>> = std::sync::LazyLock::new(|| {
        let words = |kind: &str| {
            format!(
                r"(?i)\b(?:{kind})\b(?: (?:english|latin|letters?|alphabets?|characters?|of|the)\b)*"
            )
        };
        ALPHABETS
            .iter()
            .map(|it| regex_lite::Regex::new(&words(it.0)).expect("the pattern is valid"))
            .collect()
    });
    let ranges = take(
        text,
        pattern!(
            "(?-i)(?:from |between )?",
            ONE,
            " ?(?:to|through|–|-|…) ?",
            ONE,
            r"|\b([aA0])[–-]([zZ9])\b"
        ),
    );
    let mut alphabet: String = ranges.iter().map(|ends| ends.join("-")).collect();
    *text = pattern!(r"\$[a-z]+_\{[a-z,]+\} ?(?:=|∈) ?\{?([^$]*?)\}?\$")
        .replace_all(text, |found: &regex_lite::Captures| {
            found[1]
                .split(',')
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(|it| format!(" `{it}` "))
                .collect::<String>()
        })
        .into_owned();
    let mut letters: Vec<_> = take(text, pattern!("(?-i)", ONE)).concat();
    letters.extend(take(text, pattern!(r"(?-i)\b([A-Z01])(?:,| and| or| and/or) ([A-Z01])\b(?:,? (?:and |or )?([A-Z])\b)?(?:,? (?:and |or )?([A-Z])\b)?")).concat());
    letters
        .extend(take(text, pattern!(r#"(?:one of|characters) ["“]?`(\S{2,12})`["”]?"#)).concat());
    for (kind, (_, own)) in KINDS.iter().zip(ALPHABETS) {
        // "the digits 0 and 1" are not all digits.
        let is_narrowed = !alphabet.is_empty() && own.len() < 4 && alphabet.contains(&own[..1])
            || letters.iter().any(|it| {
                it != "-" && own.contains(&**it) || (own == "0-9" && it.parse::<u8>().is_ok())
            });
        if !take(text, kind).is_empty() && !is_narrowed {
            alphabet += own;
        }
    }
    let mut letters: Vec<_> = letters.concat().chars().filter(char::is_ascii_graphic).collect();
    letters.sort_by_key(|letter| ",-".find(*letter));
    for letter in letters {
        if !alphabet.contains(letter) || letter == '-' {
            alphabet.push(letter);
        }
    }
    alphabet.replace("0123456789", "0-9")
}

/// Takes all that is said of these strings or letters out of `text`. Tells whether there was anything.
pub fn describe(model: &mut Model, ids: &[Id], text: &mut String) -> Option<bool> {
    let before = text.clone();
    if ids.iter().all(|&id| model.variables[id].kind == Some(Kind::Text)) {
        take_length(model, ids, text)?;
    }
    let alphabet = take_alphabet(text);
    for &id in ids.iter().filter(|_| !alphabet.is_empty()) {
        let own = &mut model.variables[id].alphabet;
        if own.contains('-') && own.len() > 2 || own.is_empty() {
            own.clone_from(&alphabet);
        } else {
            *own += &alphabet.replace(|letter| own.contains(letter), "");
        }
    }
    Some(*text != before)
}
