//! RON values and their layout.

use fastrand::Rng;

use crate::ast::Style;

const WIDTH: usize = 100;

pub enum Ron {
    Atom(String),
    /// Comma-separated items between an opening and a closing text.
    Group(String, Vec<Ron>, char),
    Keyed(String, Box<Ron>),
}

pub type Fields = Vec<(&'static str, Ron)>;

impl Ron {
    pub fn atom(text: impl ToString) -> Ron {
        Ron::Atom(text.to_string())
    }

    /// For the enums whose variants are named as in the language.
    pub fn variant(variant: impl std::fmt::Debug) -> Ron {
        Ron::Atom(format!("{variant:?}"))
    }

    pub fn quoted(text: &str) -> Ron {
        Ron::Atom(format!("\"{}\"", text.replace('"', "\\\"")))
    }

    /// In quotes if it has a dot, which RON allows in no bare name.
    pub fn name(name: &str) -> Ron {
        if name.contains('.') { Ron::quoted(name) } else { Ron::atom(name) }
    }

    pub fn list(items: impl IntoIterator<Item = Ron>) -> Ron {
        Ron::Group("[".into(), items.into_iter().collect(), ']')
    }

    pub fn map<'k>(entries: impl IntoIterator<Item = (&'k str, Ron)>) -> Ron {
        Ron::Group("{".into(), keyed(entries), '}')
    }

    pub fn positional(name: &str, items: impl IntoIterator<Item = Ron>) -> Ron {
        Ron::Group(format!("{name}("), items.into_iter().collect(), ')')
    }

    pub fn named<'k>(name: &str, fields: impl IntoIterator<Item = (&'k str, Ron)>) -> Ron {
        Ron::Group(format!("{name}("), keyed(fields), ')')
    }

    pub fn to_text(&self, whim: &mut Whim) -> String {
        self.lay_out(0, whim) + "\n"
    }

    fn lay_out(&self, depth: usize, whim: &mut Whim) -> String {
        match self {
            Ron::Atom(text) => text.clone(),
            Ron::Keyed(key, value) => format!("{key}:{}{}", whim.gap(), value.lay_out(depth, whim)),
            Ron::Group(open, items, close) => {
                let items: Vec<String> = items.iter().map(|item| item.lay_out(depth + 1, whim)).collect();
                let line = format!("{open}{}{close}", items.join(&format!(",{}", whim.gap())));
                if items.is_empty() || (4 * depth + line.len() <= WIDTH && !line.contains('\n') && !whim.one_in(8)) {
                    return line;
                }
                let indent = "    ".repeat(depth);
                let mut line_of =
                    |item| format!("{indent}    {item},{}\n", if whim.one_in(8) { " // 注, (" } else { "" });
                format!("{open}\n{}{indent}{close}", items.iter().map(&mut line_of).collect::<String>())
            }
        }
    }
}

fn keyed<'k>(entries: impl IntoIterator<Item = (&'k str, Ron)>) -> Vec<Ron> {
    entries.into_iter().map(|(key, value)| Ron::Keyed(key.into(), Box::new(value))).collect()
}

/// Chooses between spellings that mean the same. In the plain style it never takes the unusual one.
pub struct Whim(Option<Rng>);

impl Whim {
    pub fn new(style: Style) -> Whim {
        match style {
            Style::Plain | Style::Split(_) => Whim(None),
            Style::Scrambled(seed) => Whim(Some(Rng::with_seed(seed))),
        }
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.0.as_mut().is_some_and(|rng| rng.u32(..odds) == 0)
    }

    pub fn shuffled(&mut self, mut fields: Fields) -> Fields {
        if let Some(rng) = &mut self.0 {
            rng.shuffle(&mut fields);
        }
        fields
    }

    fn gap(&mut self) -> &'static str {
        match self.0.as_mut().map(|rng| rng.u32(..24)) {
            Some(0) => " /* ] */ ",
            Some(1) => "\t",
            Some(2) => "",
            _ => " ",
        }
    }
}
