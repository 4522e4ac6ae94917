//! Gathers a crate's files into one text.

use super::attributes::attribute;
use super::cfg::{Config, Resolver, Truth};
use super::origins::Origins;
use crate::editions;
use crate::edits::Edits;
use crate::graph::Crate;
use crate::syntax::{Item, Token, Tokens, lex};
use anyhow::{Context, Result, bail};
use proc_macro2::Literal;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Stays as written, comments and tests included.
    Solution,
    /// Loses whatever is configured off.
    Library,
}

/// The crate's root file, with its modules and includes in place and its features resolved; and
/// the files that went into it.
pub fn gather(
    krate: &Crate,
    role: Role,
    edition: &str,
    origins: &mut Origins,
) -> Result<(String, Vec<PathBuf>)> {
    let mut gatherer =
        Gatherer { krate, role, edition, origins, config: Config::of(krate), files: Vec::new() };
    Ok((gatherer.file(&Place::beside(&krate.source))?, gatherer.files))
}

/// Where some tokens stand among the files.
#[derive(Clone)]
struct Place {
    file: PathBuf,
    /// Where `mod name;` looks.
    modules: PathBuf,
    /// Where `#[path]` starts from.
    paths: PathBuf,
    /// Whether a macro may drop what stands here, so that a file need not exist.
    is_in_macro: bool,
}

impl Place {
    /// For a file whose modules lie beside it: a root, a `mod.rs`, or one named by `#[path]`.
    fn beside(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file);
        Place {
            file: file.into(),
            modules: folder.into(),
            paths: folder.into(),
            is_in_macro: false,
        }
    }
}

struct Gatherer<'a> {
    krate: &'a Crate,
    role: Role,
    /// That of the bundle.
    edition: &'a str,
    origins: &'a mut Origins,
    config: Config,
    files: Vec<PathBuf>,
}

impl Gatherer<'_> {
    fn read(&mut self, file: &Path) -> Result<Vec<u8>> {
        self.files.push(file.into());
        fs::read(file).with_context(|| format!("cannot read {}", file.display()))
    }

    fn file(&mut self, place: &Place) -> Result<String> {
        let unreadable = || format!("cannot read {}", place.file.display());
        let mut text = String::from_utf8(self.read(&place.file)?).with_context(unreadable)?;
        if self.role == Role::Library {
            text = editions::forward_fixes(self.krate, &place.file, self.edition)
                .keeping_lines(&text)
                .apply(&text);
        }
        // As rustc does, even within strings.
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let mut edits = Edits::default();
        let is_sparing = self.role == Role::Solution;
        let mut resolver =
            Resolver { text: &text, config: &self.config, is_sparing, edits: &mut edits };
        let tokens = resolver.resolve(lex(&text).with_context(unreadable)?);
        if self.role == Role::Library {
            self.origins.mark(&place.file, &text, &tokens, &mut edits);
        }
        self.walk(&text, &tokens, place, &mut edits)?;
        Ok(edits.apply(&text))
    }

    fn walk(&mut self, text: &str, row: &[Token], place: &Place, edits: &mut Edits) -> Result<()> {
        let mut index = 0;
        while let tokens @ [token, ..] = &row[index..] {
            let may_be_module = matches!(token.text.as_str(), "#" | "pub" | "mod");
            let item = may_be_module.then(|| Item::at(tokens)).flatten();
            if let Some(module) =
                item.filter(|item| item.keyword == "mod" && item.core.text(1) != "$")
            {
                index += module.tokens.len();
                self.module(text, &module, place, edits)?;
            } else if let Some(docs) = attribute(tokens).filter(|found| {
                found[found.len() - 1].inner.text(0) == "doc" && self.role == Role::Library
            }) {
                index += docs.len();
            } else if let Some((call, included)) = self.inclusion(tokens, place)? {
                index += call.len();
                edits.replace(call.range(), included);
            } else {
                if !token.inner.is_empty() {
                    let is_in_macro = place.is_in_macro || row.before(index) == "!";
                    self.walk(text, &token.inner, &Place { is_in_macro, ..place.clone() }, edits)?;
                }
                index += 1;
            }
        }
        Ok(())
    }

    /// A module whose path depends on the platform is there once for each path.
    fn module(
        &mut self,
        text: &str,
        module: &Item,
        place: &Place,
        edits: &mut Edits,
    ) -> Result<()> {
        let mut choices = self.take_paths(text, module, place, edits);
        let name = module.core[1].name();
        let folder = place.modules.join(name);
        if let Some(body) = module.body() {
            let folder = choices.pop().and_then(|(_, path)| path).unwrap_or(folder);
            let inner = Place { modules: folder.clone(), paths: folder, ..place.clone() };
            return self.walk(text, &body.inner, &inner, edits);
        }

        let (flat, nested) = (place.modules.join(format!("{name}.rs")), folder.join("mod.rs"));
        let may_be_missing =
            place.is_in_macro || choices.len() > 1 || module.attribute("cfg").is_some();
        let header = edits.apply_within(text, module.tokens[..module.tokens.len() - 1].range());
        let mut copies = Vec::new();
        for (condition, path) in choices {
            let inner = match path {
                Some(path) => Place::beside(&path),
                None if nested.exists() => Place::beside(&nested),
                None => Place { modules: folder.clone(), ..Place::beside(&flat) },
            };
            if inner.file.exists() || !may_be_missing {
                copies.push(format!(
                    "{condition}{} {{\n{}\n}}",
                    header.trim_start(),
                    self.file(&inner)?.trim_end()
                ));
            }
        }
        if !copies.is_empty() {
            edits.replace(module.tokens.range(), copies.join("\n"));
        }
        Ok(())
    }

    /// Removes a module's `path` attributes, and gives each path that it may have, after the
    /// attribute that selects it. `None` is the usual place.
    fn take_paths(
        &self,
        text: &str,
        module: &Item,
        place: &Place,
        edits: &mut Edits,
    ) -> Vec<(String, Option<PathBuf>)> {
        let (mut open, mut certain) = (Vec::new(), None);
        for pair in module.prefix().windows(2).filter(|pair| pair.text(0) == "#") {
            let content = &pair[1].inner[..];
            let (truth, setting) = match (content.text(0), content.get(1)) {
                ("cfg_attr", Some(arguments)) => {
                    match arguments.inner.list().collect::<Vec<_>>()[..] {
                        [predicate, setting] => (self.config.evaluate(text, predicate), setting),
                        _ => continue,
                    }
                }
                _ => (Truth::Known(true), content),
            };
            let Some(path) =
                setting.last().and_then(Token::string).filter(|_| setting.text(0) == "path")
            else {
                continue;
            };
            edits.remove(pair.range());
            match truth {
                _ if certain.is_some() => {}
                Truth::Known(is_on) => certain = is_on.then(|| place.paths.join(path)),
                Truth::Depends(predicate) => open.push((predicate, Some(place.paths.join(path)))),
            }
        }
        if open.is_empty() {
            return vec![(String::new(), certain)];
        }
        let mut earlier = Vec::new();
        let choice = |(predicate, path): (String, _)| {
            let condition = format!("#[cfg(all({predicate}, not(any({}))))] ", earlier.join(", "));
            earlier.push(predicate);
            (condition, path)
        };
        open.into_iter().chain([("all()".into(), certain)]).map(choice).collect()
    }

    /// A call at the front of `tokens` that needs the crate's files or Cargo, and what it stands for.
    fn inclusion<'t>(
        &mut self,
        tokens: &'t [Token],
        place: &Place,
    ) -> Result<Option<(&'t [Token], String)>> {
        let start = match (tokens.text(0), tokens.text(1)) {
            ("::", "std" | "core") => 3,
            ("std" | "core", "::") => 2,
            _ => 0,
        };
        let Some(arguments) = tokens.macro_arguments(start) else { return Ok(None) };
        let call = &tokens[..start + 3];
        let name = arguments.inner.list().next().and_then(|name| self.constant(name));
        // A macro that is given the name may never be called, and is refused by the compiler if it is.
        if name.is_none() && arguments.inner.has("$") {
            return Ok(None);
        }
        let file = || match &name {
            Some(name) => Ok(place.file.with_file_name("").join(name)),
            None => bail!(
                "cannot tell which file `{}!` names in {}",
                tokens[start].text,
                place.file.display()
            ),
        };
        Ok(Some(match tokens.text(start) {
            "include_str" => {
                (call, Literal::string(&String::from_utf8(self.read(&file()?)?)?).to_string())
            }
            "include_bytes" => (call, Literal::byte_string(&self.read(&file()?)?).to_string()),
            "include" => {
                let text = self.file(&Place::beside(&file()?))?;
                let content = lex(&text)?;
                if content.is_empty() || Item::at(&content).is_some() {
                    (Item::at(tokens).map_or(call, |statement| statement.tokens), text + "\n")
                } else {
                    (call, format!("({text}\n)"))
                }
            }
            "env" => match self.constant(&call[start..]) {
                Some(value) => (call, Literal::string(&value).to_string()),
                None => return Ok(None),
            },
            "option_env" => match name.and_then(|name| self.krate.environment.get(&name)) {
                Some(value) => {
                    (call, format!("::std::option::Option::Some({})", Literal::string(value)))
                }
                None => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    /// The value of a string literal, a `concat!`, or an `env!` that Cargo answers.
    fn constant(&self, tokens: &[Token]) -> Option<String> {
        let Some(arguments) = tokens.macro_arguments(0) else { return tokens.first()?.string() };
        match (tokens.text(0), arguments.inner.first()?.string().as_deref()) {
            ("concat", _) => arguments.inner.list().map(|part| self.constant(part)).collect(),
            ("env", Some(name)) => self.krate.environment.get(name).cloned(),
            _ => None,
        }
    }
}
