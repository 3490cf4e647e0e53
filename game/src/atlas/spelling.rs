//! How like a name some typed text is.

use crate::universe::stars::{search_key, spelled_out};

/// Text in the forms in which it is compared.
#[derive(Clone, Debug)]
pub(super) struct Spelling {
    /// What every way of writing one designation shares, such as `α1cen`.
    key: String,
    /// Plain Latin words with nothing abbreviated, such as `alpha`, `1`, `centauri`.
    words: Vec<String>,
    /// A bit for each letter or digit of either, to dismiss most names at a glance.
    letters: u64,
}

/// How typed text meets a name, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// It is the name.
    Exact,
    /// The name begins so.
    Beginning,
    /// Each of its words begins one of the name's.
    Words,
    /// Letters are wrong, missing, added or swapped. Leaving out part of the name counts a half.
    Misspelt { half_edits: usize },
}

impl Spelling {
    pub fn of(text: &str) -> Self {
        let words = spelled_out(text);
        let key = search_key(&words.join(" "));
        let letters = words.iter().fold(letters_of(&key), |found, word| found | letters_of(word));
        Self { key, words, letters }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// How this typed text meets a name, if it is not misspelt.
    pub fn meets(&self, name: &Self) -> Option<Likeness> {
        if self.key.is_empty() || self.letters & !name.letters != 0 {
            return None;
        }
        let begins_a_word = |typed: &String| name.words.iter().any(|word| word.starts_with(typed));
        if name.key == self.key {
            Some(Likeness::Exact)
        } else if name.key.starts_with(&self.key) || self.begins_in_order(name) {
            Some(Likeness::Beginning)
        } else {
            // In "m 4" the number belongs to the letter, and may not be found elsewhere.
            let is_loose = self.has_no_number() && self.words.len() <= name.words.len();
            (is_loose && self.words.iter().all(begins_a_word)).then_some(Likeness::Words)
        }
    }

    /// How nearly this typed text is a name, or any run of its words. A wrong digit would make
    /// another object's number, so numbers are never corrected.
    pub fn nearly_meets(&self, name: &Self) -> Option<Likeness> {
        let length: usize = self.words.iter().map(String::len).sum();
        let most_edits = match length {
            0..4 => return None,
            4..7 => 1,
            _ => 2,
        };
        let strangers = (self.letters & !name.letters).count_ones() as usize;
        if strangers > most_edits || !self.has_no_number() {
            return None;
        }
        let typed = self.words.concat();
        let typed_letters = letters_of(&typed);
        let words: Vec<&str> =
            name.words.iter().map(String::as_str).filter(|word| !is_number(word)).collect();
        let half_edits = (0..words.len()).flat_map(|first| {
            let (rest, typed) = (words[first..].concat(), &typed);
            let longest = rest.len().min(length + most_edits);
            // Each letter that this stretch lacks costs an edit, which rules out most of them.
            let lacked = (typed_letters & !letters_of(&rest[..longest])).count_ones() as usize;
            let ends = length - most_edits..=if lacked > most_edits { 0 } else { longest };
            ends.filter_map(move |end| {
                let edits = strsim::osa_distance(typed, &rest[..end]);
                let is_part = first > 0 || end < rest.len();
                (edits <= most_edits).then_some(2 * edits + usize::from(is_part))
            })
        });
        half_edits.min().map(|half_edits| Likeness::Misspelt { half_edits })
    }

    /// Whether each typed word begins the name's word in the same place. The index in `α¹ Cen`
    /// may be left out.
    fn begins_in_order(&self, name: &Self) -> bool {
        let skips_numbers = self.has_no_number();
        let mut words = (name.words.iter().enumerate())
            .filter(|&(place, word)| place == 0 || !(skips_numbers && is_number(word)));
        self.words.iter().all(|typed| words.next().is_some_and(|(_, word)| word.starts_with(typed)))
    }

    fn has_no_number(&self) -> bool {
        !self.words.iter().any(|word| is_number(word))
    }
}

fn is_number(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
}

fn letters_of(text: &str) -> u64 {
    text.chars().filter_map(|letter| letter.to_digit(36)).fold(0, |found, bit| found | 1 << bit)
}
