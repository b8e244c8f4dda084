//! Guesses which name was meant.

use std::cell::Cell;

use super::foreign::synonyms;

/// How many characters may be compared for one file. After that its errors come without guesses.
const EFFORT: usize = 20_000_000;

/// Guesses for one file, with a bound on the work that all of them take.
pub struct Speller {
    effort_left: Cell<usize>,
}

impl Default for Speller {
    fn default() -> Self {
        Speller { effort_left: Cell::new(EFFORT) }
    }
}

impl Speller {
    /// Whether it makes no more guesses.
    pub(crate) fn is_spent(&self) -> bool {
        self.effort_left.get() == 0
    }

    /// The candidate that differs only in case and underscores, else the one that another library calls so, else the
    /// nearest in spelling. The first of equals wins.
    pub fn nearest<'a>(&self, written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let written = folded(written);
        let length = written.chars().count();
        let translations = synonyms(&written);
        // Two letters of an alphabet say too little, but two Chinese characters are a word.
        let tolerance = if written.len() < 3 { 0 } else { (length / 3).clamp(1, 3) };
        let mut best: Option<(usize, &str)> = None;
        for candidate in candidates {
            self.spend(candidate.len() + 20)?;
            let plain = folded(candidate);
            let rank = if plain == written {
                return Some(candidate);
            } else if translations.contains(&candidate) {
                0
            } else if plain.chars().count().abs_diff(length) <= tolerance {
                self.spend(length * length)?;
                strsim::osa_distance(&written, &plain)
            } else {
                continue;
            };
            if rank <= tolerance && best.is_none_or(|(least, _)| rank < least) {
                best = Some((rank, candidate));
            }
        }
        best.map(|(_, candidate)| candidate)
    }

    /// Fails once the effort is used up.
    pub(crate) fn spend(&self, effort: usize) -> Option<()> {
        self.effort_left.update(|left| left.saturating_sub(effort));
        (!self.is_spent()).then_some(())
    }
}

/// Whether two names that are spelt alike are more likely a pair than a slip, as `unlock` and `lock` are, or `move_x`
/// and `move_y`.
pub(crate) fn are_counterparts(one: &str, other: &str) -> bool {
    const NEGATIONS: [&str; 7] = ["un", "in", "de", "dis", "no", "non", "not"];
    const OPPOSITES: [[&str; 2]; 7] = [
        ["min", "max"],
        ["on", "off"],
        ["in", "out"],
        ["inc", "dec"],
        ["en", "dis"],
        ["east", "west"],
        ["north", "south"],
    ];
    let (one, other) = (snake_case(one), snake_case(other));
    let shape = |name: &str| -> Vec<String> {
        let is_index = |word: &str| word.len() == 1 && name.len() > 1;
        let words = name.split(['_', '.']).map(|word| if is_index(word) { "" } else { word });
        words.map(|word| word.replace(|c: char| c.is_ascii_digit(), "")).collect()
    };
    let turns_into = |from: &str, to: &str| {
        let swaps = NEGATIONS.map(|word| [word, ""]).into_iter().chain(OPPOSITES);
        let starts_word = |at: usize| at == 0 || from[..at].ends_with(['_', '.', '/']) || from[at..].starts_with("not");
        swaps.into_iter().any(|[old, new]| {
            let mut places = from.match_indices(old).map(|(at, _)| at).filter(|&at| starts_word(at));
            places.any(|at| folded(&[&from[..at], new, &from[at + old.len()..]].concat()) == folded(to))
        })
    };
    folded(&one) != folded(&other)
        && (shape(&one) == shape(&other) || turns_into(&one, &other) || turns_into(&other, &one))
}

/// Without case and separators, so that `moveTo`, `MoveTo` and `move_to` are equal.
pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

/// `MoveTo` as `move_to`.
pub(crate) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && follows_lower_case {
            snake.push('_');
        }
        snake.push(if matches!(c, '-' | ' ') { '_' } else { c.to_ascii_lowercase() });
        follows_lower_case = c.is_lowercase();
    }
    snake
}
