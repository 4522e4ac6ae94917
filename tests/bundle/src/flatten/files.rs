//! Gathers a crate's files into one text.

use super::attributes::{attribute, is_needless};
use super::cfg::Resolver;
use crate::Crate;
use crate::edits::Edits;
use crate::syntax::{Item, Token, Tokens, lex};
use anyhow::{Context, Result, bail};
use proc_macro2::Literal;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Stays as written, comments and tests included.
    Solution,
    /// Loses its docs, lints and whatever is configured off.
    Library,
}

/// The crate's root file, with its modules and includes in place and its features resolved.
pub fn gather(krate: &Crate, role: Role) -> Result<String> {
    krate.ensure_inlinable()?;
    let place = Place::beside(&krate.source);
    Gatherer { krate, role }.file(&Place { is_crate_root: true, ..place })
}

/// Where some tokens stand among the files.
#[derive(Clone)]
struct Place {
    file: PathBuf,
    /// Where `mod name;` looks.
    modules: PathBuf,
    /// Where `#[path]` starts from.
    paths: PathBuf,
    is_crate_root: bool,
}

impl Place {
    /// For a file whose modules lie beside it: a root, a `mod.rs`, or one named by `#[path]`.
    fn beside(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file);
        Place {
            file: file.into(),
            modules: folder.into(),
            paths: folder.into(),
            is_crate_root: false,
        }
    }
}

struct Gatherer<'a> {
    krate: &'a Crate,
    role: Role,
}

impl Gatherer<'_> {
    fn file(&self, place: &Place) -> Result<String> {
        let name = place.file.display();
        let text =
            fs::read_to_string(&place.file).with_context(|| format!("cannot read {name}"))?;
        // As rustc does, even within strings.
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let mut edits = Edits::default();
        let (features, is_sparing) = (&self.krate.features, self.role == Role::Solution);
        let tokens = lex(&text).with_context(|| format!("cannot read {name}"))?;
        let tokens =
            Resolver { text: &text, features, is_sparing, edits: &mut edits }.resolve(tokens);
        self.walk(&tokens, place, &mut edits)?;
        Ok(edits.apply(&text))
    }

    fn walk(&self, mut tokens: &[Token], place: &Place, edits: &mut Edits) -> Result<()> {
        let mut path_attribute = None;
        while let Some(token) = tokens.first() {
            let mut len = 1;
            if let Some(attribute) = attribute(tokens) {
                len = attribute.len();
                let content = &attribute[len - 1].inner;
                if content.text(0) == "path" {
                    path_attribute = content.last().and_then(Token::string);
                    edits.remove(attribute.range());
                } else if self.role == Role::Library && is_needless(attribute, place.is_crate_root)
                {
                    edits.remove(attribute.range());
                } else {
                    self.walk(content, place, edits)?;
                }
            } else if let Some(module) =
                Item::at(tokens).filter(|_| token.text == "mod" && tokens.text(1) != "$")
            {
                len = module.tokens.len();
                self.module(&module, path_attribute.take(), place, edits)?;
            } else if let Some((call, text)) = self.inclusion(tokens, place)? {
                len = call.len();
                edits.replace(call.range(), text);
            } else if !token.inner.is_empty() {
                self.walk(&token.inner, &Place { is_crate_root: false, ..place.clone() }, edits)?;
            }
            tokens = &tokens[len..];
        }
        Ok(())
    }

    fn module(
        &self,
        module: &Item,
        path: Option<String>,
        place: &Place,
        edits: &mut Edits,
    ) -> Result<()> {
        let name = module.core[1].name();
        let path = path.map(|path| place.paths.join(path));
        let folder = place.modules.join(name);
        if let Some(body) = module.body() {
            let folder = path.unwrap_or(folder);
            let inner = Place {
                file: place.file.clone(),
                modules: folder.clone(),
                paths: folder,
                is_crate_root: false,
            };
            return self.walk(&body.inner, &inner, edits);
        }
        let (flat, nested) = (place.modules.join(format!("{name}.rs")), folder.join("mod.rs"));
        let inner = match path {
            Some(path) => Place::beside(&path),
            None if nested.exists() => Place::beside(&nested),
            None => Place { modules: folder, ..Place::beside(&flat) },
        };
        let text = self.file(&inner)?;
        edits.replace(module.core[2].range.clone(), format!(" {{\n{}\n}}", text.trim_end()));
        Ok(())
    }

    /// A call at the front of `tokens` that needs the crate's files or Cargo, and what it stands for.
    fn inclusion<'t>(
        &self,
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
        let file = || match arguments.inner.list().next().and_then(|name| self.constant(name)) {
            Some(name) => Ok(place.file.with_file_name("").join(name)),
            None => bail!(
                "cannot tell which file `{}!` names in {}",
                tokens[start].text,
                place.file.display()
            ),
        };
        let read = |file: PathBuf| {
            fs::read(&file).with_context(|| format!("cannot read {}", file.display()))
        };
        Ok(Some(match tokens.text(start) {
            "include_str" => {
                (call, Literal::string(&String::from_utf8(read(file()?)?)?).to_string())
            }
            "include_bytes" => (call, Literal::byte_string(&read(file()?)?).to_string()),
            "include" => {
                let text = self.file(&Place::beside(&file()?))?;
                match Item::at(&lex(&text)?) {
                    Some(_) => {
                        (Item::at(tokens).map_or(call, |statement| statement.tokens), text + "\n")
                    }
                    None => (call, format!("({text}\n)")),
                }
            }
            "env" => match self.constant(&call[start..]) {
                Some(value) => (call, Literal::string(&value).to_string()),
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
            ("env", Some("CARGO_MANIFEST_DIR")) => self.krate.folder().to_str().map(String::from),
            ("env", Some("CARGO_PKG_NAME")) => Some(self.krate.package.name.to_string()),
            ("env", Some("CARGO_PKG_VERSION")) => Some(self.krate.package.version.to_string()),
            _ => None,
        }
    }
}
