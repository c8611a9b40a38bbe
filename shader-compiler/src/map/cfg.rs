//! `cfg` and `cfg_attr`.

use super::{Attribute, CrateId, Map, skim};
use crate::source::*;

/// Why a predicate can't be settled.
pub type Unknown = String;

/// The names that rustc itself may set for a target.
fn is_of_target(name: &str) -> bool {
    name.starts_with("target_") || matches!(name, "unix" | "windows" | "panic")
}

impl Map {
    pub fn holds(&self, krate: CrateId, predicate: &[Token]) -> Result<bool, Unknown> {
        let predicate = opened(predicate, |_| false);
        let malformed = || format!("`cfg({})` is not understood", text_of(&predicate));
        let [first, rest @ ..] = split_commas(&predicate).next().unwrap_or_default() else { return Err(malformed()) };
        let name = first.name().ok_or_else(malformed)?;
        match (&*name, rest) {
            ("true", []) => Ok(true),
            ("false", []) => Ok(false),
            (_, []) => self.is_set(krate, &name, None),
            (_, [_, value]) => self.is_set(krate, &name, Some(value.string().ok_or_else(malformed)?)),
            ("not", [list]) if let Some(inner) = list.inside(Delimiter::Parenthesis) => Ok(!self.holds(krate, inner)?),
            ("all" | "any", [list]) if let Some(parts) = list.inside(Delimiter::Parenthesis) => {
                let deciding = &*name == "any";
                for part in split_commas(parts) {
                    if self.holds(krate, part)? == deciding {
                        return Ok(deciding);
                    }
                }
                Ok(!deciding)
            }
            _ => Err(malformed()),
        }
    }

    /// The size of the host's `usize`.
    pub fn pointer_bytes(&self) -> u32 {
        let has = |bits: &str| self.is_set(Self::OWN, "target_pointer_width", Some(bits.into())) == Ok(true);
        match self.rustc.has_target() {
            true if has("32") => 4,
            true => 8,
            false => usize::BITS / 8,
        }
    }

    fn is_set(&self, krate: CrateId, name: &str, value: Option<String>) -> Result<bool, Unknown> {
        let setting = (name.to_owned(), value);
        let config = self.config(krate);
        match name {
            "debug_assertions" => Ok(self.profile.debug_assertions),
            // So a dependency takes its portable path, and not one in the CPU's own instructions.
            "target_feature" | "target_arch" if !self.is_written_for_shaders(krate) => Ok(false),
            _ if is_of_target(name) => match self.target.get_or_init(|| self.rustc.target_settings()) {
                Some(target) => Ok(target.contains(&setting)),
                None => Err(format!("rustc's `--print cfg` did not say whether `{name}` is set")),
            },
            _ if let Some(settings) = &config.settings => Ok(settings.contains(&setting)),
            "test" | "doc" | "doctest" | "miri" | "clippy" => Ok(false),
            _ => Err(format!("the build system hides the features and the `cfg` of `{}`", config.name)),
        }
    }

    /// The attributes in these brackets, or `None` if a `cfg` among them fails.
    pub fn settled(&self, krate: CrateId, brackets: &[&Token]) -> Result<Option<Vec<Attribute>>, Unknown> {
        let mut attributes = Vec::new();
        for inside in brackets.iter().filter_map(|token| token.inside(Delimiter::Bracket)) {
            if !self.settle(krate, inside, &mut attributes)? {
                return Ok(None);
            }
        }
        Ok(Some(attributes))
    }

    fn settle(&self, krate: CrateId, tokens: &[Token], all: &mut Vec<Attribute>) -> Result<bool, Unknown> {
        let tokens = opened(tokens, |fragment| fragment == Fragment::Expr);
        let path = skim::path(&tokens).map_or(Vec::new(), |(path, _)| path.segments);
        let attribute = Attribute { path, tokens };
        match attribute.path.first().map(|first| &**first) {
            Some("doc") | None => {}
            Some("cfg") if !self.holds(krate, attribute.arguments())? => return Ok(false),
            Some("test") if !self.is_set(krate, "test", None)? => return Ok(false),
            Some("cfg_attr") if self.holds(krate, attribute.arguments())? => {
                for part in split_commas(attribute.arguments()).skip(1) {
                    if !self.settle(krate, part, all)? {
                        return Ok(false);
                    }
                }
            }
            Some("cfg_attr") => {}
            Some(_) => all.push(attribute),
        }
        Ok(true)
    }
}
