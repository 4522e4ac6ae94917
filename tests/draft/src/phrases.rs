//! The phrases of statements, as parts of regular expressions.

pub const NUMBER_WORDS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// A count, as a formula, a word or digits.
pub const COUNT: &str = r"(\$[^$]+\$|\d+|one|two|three|four|five|six|seven|eight|nine|ten)";
/// What may stand between a count and its noun.
pub const ADJECTIVES: &str = r"(?:(?:positive|non-?\w+|distinct|different|unique|pairwise|space[- ]separated|single|integer|natural|whole|more|given|even|odd|real|prime|decimal|sorted|bracket|binary|(?:lower|upper)[- ]?case(?: (?:and|or) (?:lower|upper)[- ]?case)?|small|capital|latin|english),? )*";
pub const TESTS: &str = r"(?:test[ -]?cases?|tests?\b|cases\b|sets? of input(?: data)?|data ?sets?|input (?:data )?sets?|scenarios)";
pub const AT_MOST: &str = r"(?:also )?(?:(?:does|do|will|must|should|can) ?(?:not|n['’]t) exceed|(?:won['’]t|never) exceeds?|(?:is|are|will be) (?:at most|less than or equal to|(?:no|not) (?:more|greater|larger|bigger) than|bounded by)|not exceeding|(?:to )?not (?:to )?exceed)";

/// What only introduces a fact.
pub const LEAD_IN: &str = concat!(
    r"^(?:(?:also|additionally|moreover|furthermore|in addition|here|besides|finally|similarly),? |(?:please |do )?note(?: that|:),? ",
    r"|it(?: is|['’]s) (?:also )?(?:guaranteed|ensured|given),?(?: that)?,? |additional (?:constraints?|limitations?|restrictions?) (?:on|in|for|of) (?:the )?input(?: data)?:? ?",
    r"|(?:in|for) (?:each|every|any|all) test(?: ?cases?)?,? )+",
);

/// A sentence of only these words says how the input is laid out, and limits nothing.
pub const LAYOUT: &str = concat!(
    r"\$\w\$|\b(?:each|every|the|a|an|all|one|or|more|two|three|four|five|\d|multiple|several|many|number|of|tests?|cases?|testcases?|inputs?|file|data|sets?|datasets",
    r"|contains?|containing|consists?|composed|has|have|takes|is|are|then|next|after|before|that|below|this|it|there|their|these|follow(?:s|ed|ing)?|by|as|in|on|for|comes?|goes",
    r"|descri\w+|given|provided|represented|lines?|first|empty|blank|queries|query|operations|formats?|forms?|types?|ways?|one of|what|problem|separated|independent|single|and|information)\b",
);

/// Other sentences that limit nothing.
pub const NO_LIMIT: &str = concat!(
    r"^(?:all|the) (?:the )?(?:input|given|values|numbers)[\w ]* (?:are|is) (?:an )?integers?$",
    r"|^(?:\$[^$≤<]*\$|\s|,|and|each|all|both|of|\(\$[^$]*\$\))+ (?:are|is)(?: all)? (?:an )?integers?$",
    r"|^(?:if there are (?:several|multiple)|hacks?\b|(?:the )?(?:vertices|nodes|cities) are numbered|(?:see|refer to) the|they are the (?:number|length))",
    r"|\b(?:no (?:additional |extra )?(?:constraints?|limits?|bounds?|restrictions?|guarantees?)|not (?:necessarily|bounded|limited|constrained|guaranteed))\b",
    r"|\b(?:not|n['’]t) fit in(?:to)?\b.*\bbit\b|^all (?:input )?values (?:\w+ ){0,2}(?:except|other than)\b.*\bintegers$",
    r"|\b(?:may|might|can|could) (?:not |also )?(?:exceed|coincide|repeat|(?:contain|have|be) (?:equal|the same|multi\w*|self|loops|duplicate\w*|disconnected|repeated|divisors))\b",
);

/// Verbs of sentences that only say what a value means.
pub const MEANING: &str = r"\b(?:means?|meaning|denot(?:es?|ing)|represent(?:s|ing)?|describ(?:es?|ing)|indicat(?:es?|ing)|corresponds? to|stands? for|is the (?:number|length|size|type|index|value))\b|^if .*\bthen\b";

/// Words by which a description may limit the input.
pub const LIMITING: &str = concat!(
    r"\b(?:distinct|different|unique|permutations?|trees?|forest|connected|simple|acyclic|sorted|\S*creasing|ascending|descending|order(?:ed)?",
    r"|prime|coprime|even|odd|divisible|multiple of|powers? of|guaranteed?|exactly|at (?:least|most)|except|leading|regular|balanced|valid|convex",
    r"|non-?zero|real|decimal|digits|exceed\w*|always|never|must|cannot|palindrom\w+|first \$\w\$|(?:greater|less|more|smaller|larger) than)\b",
);

/// Sentences of a legend that may limit the input.
pub const PROMISE: &str = r"\bit(?: is|['’]s) (?:also )?guaranteed\b|\byou (?:may|can) assume\b.*\$|\bit is known that\b.*(?:[≤<]|\b(?:distinct|connected|exists?|unique)\b)";
pub const GIVEN: &str =
    r"\b(?:given|you have|there (?:is|are)|has an?|consider|gave|gives|received|found)\b";
pub const STRUCTURE: &str = r"\b(?:distinct|permutation|sorted|non-?(?:de|in)creasing|strictly \w+creasing|connected (?:\w+ ){0,2}graph|simple (?:\w+ ){0,2}graph|acyclic|regular bracket|convex)\b";

/// Words that add nothing to a fact.
pub const FILLER: &str = concat!(
    r"\b(?:a|an|the|all|each|every|both|and|or|of|in|is|are|be|to|it|its|their|these|this|that|which|there|for|with|as|also|any|only|given|input|respectively",
    r"|values?|elements?|numbers?|integers?|array|sequence|inclusive|other|another|from|pairwise|mutually|strictly|guaranteed|described|provided|such|where|if|when",
    r"|holds?|satisf\w+|test|cases?|testcases?|data|either|one|characters?|letters?|symbols?|strings?|words?|consist\w*|contain\w*|compris\w*|composed|made|up|has|have|can|line|lines|grid|quotes|without)\b",
);
