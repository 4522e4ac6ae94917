//! Decides the `cfg`s that Cargo would, and leaves those of the platform to the judge's compiler.

use crate::edits::Edits;
use crate::syntax::{Item, Kind, Token, Tokens, lex};
use anyhow::Result;
use std::collections::BTreeSet;
use std::ops::Range;

/// What a predicate comes to.
#[derive(PartialEq)]
enum Truth {
    Known(bool),
    /// It depends on the platform, as this simpler predicate does.
    Depends(String),
}

impl Truth {
    fn text(self) -> String {
        match self {
            Truth::Known(true) => "all()".into(),
            Truth::Known(false) => "any()".into(),
            Truth::Depends(text) => text,
        }
    }
}

/// Resolves the `cfg`s of one text.
pub struct Resolver<'a> {
    pub text: &'a str,
    pub features: &'a BTreeSet<String>,
    /// Whether to edit only what bare rustc, with no features, would read differently.
    pub is_sparing: bool,
    pub edits: &'a mut Edits,
}

/// The tokens of a text whose features are resolved, less the items that are never compiled.
pub fn live_tokens(text: &str) -> Result<Vec<Token>> {
    let mut resolver = Resolver {
        text,
        features: &BTreeSet::new(),
        is_sparing: true,
        edits: &mut Edits::default(),
    };
    Ok(resolver.resolve(lex(text)?))
}

/// Whether any of `tokens`, which come from `text`, is compiled on some platforms only.
pub fn depends_on_platform(text: &str, tokens: &[Token]) -> bool {
    let is_open = |pair: &[Token]| {
        let predicate =
            pair[1].inner.list().next().filter(|_| matches!(pair.text(0), "cfg" | "cfg_attr"));
        predicate.is_some_and(|predicate| {
            matches!(evaluate(text, predicate, &BTreeSet::new()), Truth::Depends(_))
        })
    };
    tokens.rows().into_iter().any(|row| row.windows(2).any(is_open))
}

impl Resolver<'_> {
    /// Gives the tokens less the items that are off.
    pub fn resolve(&mut self, tokens: Vec<Token>) -> Vec<Token> {
        let mut is_off = vec![false; tokens.len()];
        let mut index = 0;
        while index < tokens.len() {
            if let Some(len) = self.off_item(&tokens[index..]) {
                self.remove(tokens[index..index + len].range());
                // What stays in the text must stay off, though a feature is what turned it off.
                for token in tokens[index..index + len].iter().filter(|token| token.text == "[") {
                    self.simplify(&token.inner);
                }
                is_off[index..index + len].fill(true);
                index += len;
            } else {
                self.simplify(&tokens[index..]);
                index += 1;
            }
        }
        let on = tokens.into_iter().zip(is_off).filter(|(_, is_off)| !is_off);
        on.map(|(token, _)| Token { inner: self.resolve(token.inner), ..token }).collect()
    }

    /// The length of what starts `tokens`, if an attribute turns it off.
    fn off_item(&self, tokens: &[Token]) -> Option<usize> {
        let is_off = |brackets: &Token| match &brackets.inner[..] {
            [name, predicate] if name.text == "cfg" => {
                self.evaluate(&predicate.inner) == Truth::Known(false)
            }
            _ => false,
        };
        match (tokens.text(0), tokens.text(1)) {
            ("#", "!") => is_off(tokens.get(2)?).then_some(tokens.len()),
            ("#", "[") => {
                let mut attributes =
                    tokens.chunks(2).take_while(|pair| pair.text(0) == "#" && pair.text(1) == "[");
                attributes
                    .any(|pair| is_off(&pair[1]))
                    .then(|| Some(Item::at(tokens)?.tokens.len()))?
            }
            _ => None,
        }
    }

    /// Rewrites the predicate or attribute that starts `tokens`, if one does.
    fn simplify(&mut self, tokens: &[Token]) {
        if tokens.text(0) == "#" && tokens.text(1) == "[" {
            if let [name, arguments] = &tokens[1].inner[..]
                && let Some(predicate) = arguments.inner.list().next()
                && let ("cfg", Truth::Known(true)) | ("cfg_attr", Truth::Known(false)) =
                    (name.name(), self.evaluate(predicate))
            {
                self.remove(tokens[..2].range());
            }
        } else if matches!(tokens.text(0), "cfg" | "cfg_attr") {
            let arguments = tokens.macro_arguments(0).or(tokens.get(1));
            let Some(predicate) = arguments.and_then(|group| group.inner.list().next()) else {
                return;
            };
            // A call of a function named `cfg` has neither of these, and is left alone.
            let names = predicate.rows().into_iter().flat_map(|row| row.windows(3));
            let features: Vec<_> = names
                .filter(|key| key.text(0) == "feature")
                .filter_map(|key| key[2].string())
                .collect();
            let is_test = !self.is_sparing
                && predicate.len() > 1
                && predicate.words().any(|word| word.text == "test");
            if is_test
                || features
                    .iter()
                    .any(|feature| !self.is_sparing || self.features.contains(feature))
            {
                self.edits.replace(predicate.range(), self.evaluate(predicate).text());
            }
        }
    }

    fn remove(&mut self, range: Range<usize>) {
        if !self.is_sparing {
            self.edits.remove(range);
        }
    }

    fn evaluate(&self, predicate: &[Token]) -> Truth {
        evaluate(self.text, predicate, self.features)
    }
}

fn evaluate(text: &str, predicate: &[Token], features: &BTreeSet<String>) -> Truth {
    let predicate = predicate.list().next().unwrap_or_default();
    let parts = || predicate[1].inner.list().map(|part| evaluate(text, part, features));
    match (predicate.text(0), predicate.len()) {
        ("test" | "doc" | "doctest" | "false", 1) | (_, 0) => Truth::Known(false),
        ("true", 1) => Truth::Known(true),
        ("feature", 3) if predicate.is(2, Kind::Literal) => {
            Truth::Known(predicate[2].string().is_some_and(|feature| features.contains(&feature)))
        }
        ("not", 2) => match evaluate(text, &predicate[1].inner, features) {
            Truth::Known(value) => Truth::Known(!value),
            Truth::Depends(inner) => Truth::Depends(format!("not({inner})")),
        },
        (operator @ ("all" | "any"), 2)
            if !predicate[1].inner.iter().any(|token| token.text == "$") =>
        {
            let decisive = operator == "any";
            let open: Vec<_> = parts().filter(|part| *part != Truth::Known(!decisive)).collect();
            if open.is_empty() || open.contains(&Truth::Known(decisive)) {
                return Truth::Known(open.is_empty() != decisive);
            }
            let open: Vec<_> = open.into_iter().map(Truth::text).collect();
            Truth::Depends(match &open[..] {
                [only] => only.clone(),
                _ => format!("{operator}({})", open.join(", ")),
            })
        }
        _ => Truth::Depends(text[predicate.range()].into()),
    }
}
