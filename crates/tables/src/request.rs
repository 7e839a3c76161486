//! Reads which columns a request in plain English is about.

use std::sync::LazyLock;

use regex::Regex;

use crate::names::fold;
use crate::{Sheet, pattern};

#[derive(Default)]
pub struct Request {
    pub target: Option<usize>,
    /// Empty unless everything that the request names as a cause is a column.
    pub features: Vec<usize>,
    pub excepted: Vec<usize>,
}

/// `Y` is the target's phrase and `X` the features'. The first that names a target counts.
const PHRASINGS: [&str; 12] = [
    "(?:effects?|influence|impact) of X (?:up)?on Y",
    "(?:dependence|dependency|variation|scaling) of Y (?:on|upon|with) X",
    "Y (?:depends?|depending|dependent)(?: (?:up)?on(?: X)?)?",
    "Y (?:as|is) an? (?:[a-z-]+ ){0,2}function of X",
    "Y (?:in terms of|vs|versus|against|(?:relates?|related|proportional|responds?) to) X",
    "Y (?:vary|varies|changes?|scales?|grows?|increases?|decreases?|decays?|rises?|falls?|\
     evolves?|behaves?) (?:with|over|as|in) X",
    "X (?:affects?|influences?|determines?|drives?|controls?|impacts?|changes?) Y",
    "(?:formula|law|equation|expression|model|function|predictor|classifier|surrogate|emulator) \
     (?:for|of|behind|governing) Y\
     (?: (?:from|using|given|based on) X)?",
    "(?:predict|model|explain|estimate|fit|describe|forecast|regress|classif(?:y|ie))(?:s|ing)? Y\
     (?: (?:from|using|with|by|given|based on|to|on) X)?",
    "classify (?:[a-z]+ ){1,3}(?:by|into) Y",
    "Y (?:= ?f ?|~ ?)X",
    "(?:find|get|derive|compute|calculate) Y (?:from|using|given) X",
];
const FILLERS: [&str; 17] = [
    "the",
    "a",
    "an",
    "its",
    "their",
    "both",
    "only",
    "just",
    "column",
    "columns",
    "variable",
    "variables",
    "value",
    "values",
    "measured",
    "my",
    "alone",
];
const JOINS: [&str; 6] = [",", "and", "or", "&", "+", "plus"];
/// These start a remark: "on x *in this table*".
const REMARKS: [&str; 13] = [
    "in", "for", "of", "at", "across", "among", "when", "using", "with", "from", "here", "is", "as",
];
const EXCEPTIONS: [&str; 6] = ["except", "excluding", "without", "ignoring", "but", "not"];

impl Request {
    pub fn read(goal: &str, sheet: &Sheet) -> Self {
        static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
            let form = |it: &str| {
                let it = it
                    .replace('X', "(?<x>(?u:.)+?)")
                    .replace('Y', "(?<y>(?u:.)+?)");
                pattern(&format!("(?i-u)(?:^| ){it}$"))
            };
            PHRASINGS.map(form).into()
        });
        // The point in "Conc. depends on" ends no sentence.
        static SENTENCE_END: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"[?!;]+ ?|\.$|\. ([A-Z])"));
        let goal = goal.lines().map(fold).collect::<Vec<_>>().join("; ");
        let goal = goal
            .replace(" vs.", " vs")
            .replace(['`', '"', '“', '”', '$'], "");
        let reader = Reader::of(sheet);
        let goal = SENTENCE_END.replace_all(&goal, "\n$1");
        let mut sentences = goal.lines().take(50);
        let found = sentences.find_map(|sentence| {
            FORMS.iter().find_map(|form| {
                let parts = form.captures(sentence)?;
                let (effect, causes) = (parts.name("y")?, parts.name("x"));
                let target = reader.target(effect.as_str())?;
                let causes = causes.map_or("", |it| match it.start() < effect.start() {
                    true => question(it.as_str()),
                    false => it.as_str(),
                });
                Some(reader.request(target, causes))
            })
        });
        found.unwrap_or_default()
    }
}

struct Reader<'a> {
    sheet: &'a Sheet,
    /// Each way to write each column, as words.
    aliases: Vec<(Vec<String>, usize)>,
}

enum Piece {
    Column(usize),
    Word(String),
}

impl<'a> Reader<'a> {
    fn of(sheet: &'a Sheet) -> Self {
        let aliases = sheet.fields.iter().enumerate().flat_map(|(column, it)| {
            let ways = [it.label(), &it.header.text, &it.header.stem, it.name()];
            ways.map(|way| (words(way), column))
        });
        let aliases = aliases.filter(|it| !it.0.is_empty()).collect();
        Self { sheet, aliases }
    }

    fn target(&self, phrase: &str) -> Option<usize> {
        let pieces = self.pieces(question(phrase));
        // In "the mass of a planet" the first is meant.
        let is_remark = |it: &Piece| matches!(it, Piece::Word(word) if REMARKS.contains(&&**word));
        pieces
            .split(is_remark)
            .find_map(|part| match columns(part)[..] {
                [] => self.partial(part).map(Some),
                [only] => Some(Some(only)),
                _ => Some(None),
            })?
    }

    fn request(&self, target: usize, causes: &str) -> Request {
        let pieces = self.pieces(causes);
        let among =
            |list: &[&str], it: &Piece| matches!(it, Piece::Word(word) if list.contains(&&**word));
        let mut sides = pieces.splitn(2, |it| among(&EXCEPTIONS, it));
        let named = sides.next().unwrap_or_default();
        let excepted = sides.next().map(columns).unwrap_or_default();
        let items = named
            .split(|it| among(&JOINS, it))
            .filter(|it| !it.is_empty());
        let mut features = Vec::new();
        for item in items {
            let head = item
                .split(|it| among(&REMARKS, it))
                .next()
                .unwrap_or_default();
            let mut found = columns(head);
            if found.is_empty() {
                found.extend(self.partial(head));
            } else if significant(head).len() > 1 {
                // More than an adjective: "weighted by dy".
                found.clear();
            }
            if found.is_empty() && !head.is_empty() {
                features.clear();
                break;
            }
            found.retain(|it| *it != target && !features.contains(it));
            features.extend(found);
        }
        Request {
            target: Some(target),
            features,
            excepted,
        }
    }

    /// Takes the longest name at each place; among those, one in the same letter case.
    fn pieces(&self, phrase: &str) -> Vec<Piece> {
        let words = words(phrase);
        let (mut pieces, mut rest) = (Vec::new(), &words[..words.len().min(200)]);
        while let [word, after @ ..] = rest {
            let lower = word.to_lowercase();
            let fit = |(alias, column): &(Vec<String>, usize)| {
                let written = rest.get(..alias.len())?;
                let alike = |(a, b): (&String, &String)| a.to_lowercase() == b.to_lowercase();
                let fits = alias.iter().zip(written).all(alike);
                fits.then(|| ((alias.len(), alias == written), *column))
            };
            let fits: Vec<_> = self.aliases.iter().filter_map(fit).collect();
            let best = fits.iter().max_by_key(|it| it.0);
            let best = best.filter(|best| fits.iter().all(|it| it.0 != best.0 || it.1 == best.1));
            // The article is followed by its noun; the column `a` is not.
            let lists = [&FILLERS[..], &JOINS, &REMARKS, &["i", "be", "to", "on"]];
            let leads_on = after
                .first()
                .is_some_and(|it| !JOINS.contains(&&**it) && !REMARKS.contains(&&**it));
            let is_grammar = leads_on && lists.concat().contains(&&*lower);
            match best {
                Some(&((length, _), column)) if length > 1 || !is_grammar => {
                    pieces.push(Piece::Column(column));
                    rest = &rest[length..];
                }
                _ => {
                    pieces.push(Piece::Word(lower));
                    rest = after;
                }
            }
        }
        pieces
    }

    /// The only column whose name has all these words: "period" for `Orbital period (days)`.
    fn partial(&self, pieces: &[Piece]) -> Option<usize> {
        let wanted = significant(pieces);
        let fields = self.sheet.fields.iter().enumerate();
        let has_all =
            |own: Vec<String>| !wanted.is_empty() && wanted.iter().all(|it| own.contains(it));
        let found = fields.filter(|(_, it)| has_all(words(&it.header.stem.to_lowercase())));
        let mut found: Vec<usize> = found.map(|it| it.0).collect();
        if found.len() > 1 {
            let bars = crate::error_bars::find(self.sheet, None);
            found.retain(|&it| bars.iter().all(|bar| bar.column != it));
        }
        (found.len() == 1).then(|| found[0])
    }
}

/// The phrase without the words that open a question.
fn question(phrase: &str) -> &str {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "(?i-u)^(?:(?u:.)*[ ,:])?(?:how|what|whether|if|why)(?: (?:much|strongly|well))?\
             (?: (?:does|do|did|is|are))? |^(?:does|do|is|find|plot|fit|show|model|express) ",
        )
    });
    OPENING
        .find(phrase)
        .map_or(phrase, |it| &phrase[it.end()..])
}

fn significant(pieces: &[Piece]) -> Vec<&String> {
    let words = pieces.iter().filter_map(|it| match it {
        Piece::Word(word) if !FILLERS.contains(&&**word) => Some(word),
        _ => None,
    });
    words.collect()
}

fn columns(pieces: &[Piece]) -> Vec<usize> {
    let found = pieces.iter().filter_map(|it| match it {
        Piece::Column(column) => Some(*column),
        Piece::Word(_) => None,
    });
    let mut found: Vec<usize> = found.collect();
    found.dedup();
    found
}

fn words(text: &str) -> Vec<String> {
    let text = fold(text).replace('’', "'").replace("'s ", " ");
    let text = text
        .replace(',', " , ")
        .replace('&', " & ")
        .replace('+', " + ");
    let words = text.split(|c: char| !c.is_alphanumeric() && !",&+%".contains(c));
    words
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}
