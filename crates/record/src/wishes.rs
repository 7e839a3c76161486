//! What a study asks of tools: by its keys, or else by the words of its goal.

use crate::Study;

/// How many words before a phrase a "not" may stand.
const REACH: usize = 3;

impl Study {
    /// The id of the predictor that is to be applied.
    pub fn applied_tool(&self) -> Option<&str> {
        self.tool.as_deref().filter(|it| *it != "none")
    }

    pub fn wants_a_predictor(&self) -> bool {
        // In "Is x a predictor of y?" it is a feature.
        let is_ordered = || {
            !self.goal.contains('?') || self.says("build|train|make|create|need|want|give|reusable")
        };
        let nouns = "a predictor|reusable predictor|predictor of|predictor for|predictor that|\
            a surrogate|reusable surrogate|surrogate model|an emulator|reusable emulator|\
            train a model|train a reusable model|ml model|machine learning|predictive model";
        let asked = || {
            (self.asks_for(nouns) && is_ordered() || self.wants_classes())
                && !self.asks_for("formula|equation|law|polynomial|pysr")
        };
        self.formula.is_none() && self.predictor.unwrap_or_else(asked)
    }

    pub fn wants_classes(&self) -> bool {
        self.asks_for("classifier|classify|classifies|classification model")
    }

    pub fn wants_a_tool(&self) -> bool {
        // "The tool" alone may be what was measured.
        let phrases = "reusable|re usable|can reuse|to reuse|publish it|publish a|a plugin|\
            as a tool|into a tool|a tool that|a tool to|a tool for";
        let asked = || self.asks_for(phrases) && !self.mentions("publish").contains(&false);
        self.reusable.unwrap_or_else(asked)
    }

    /// A wish that is not permitted changes nothing in how a table is studied.
    pub fn leaves_a_tool(&self) -> bool {
        self.permissions.publish_plugins && self.wants_a_tool()
    }

    /// Whether the goal has one of these phrases, which `|` parts, in any case and punctuation.
    pub fn says(&self, phrases: &str) -> bool {
        !self.mentions(phrases).is_empty()
    }

    /// Whether it has one of them, and denies none.
    fn asks_for(&self, phrases: &str) -> bool {
        let mentions = self.mentions(phrases);
        !mentions.is_empty() && !mentions.contains(&false)
    }

    /// For each place where it has one of them, false if that is denied.
    fn mentions(&self, phrases: &str) -> Vec<bool> {
        let goal = words(&self.goal.replace("n't", " not").replace("n’t", " not"));
        let is_denied = |at: usize| {
            let mut before = goal[at.saturating_sub(REACH)..at].iter();
            before.any(|it| ["not", "no", "never"].contains(&it.as_str()))
        };
        let phrases = phrases.split('|').map(words).filter(|it| !it.is_empty());
        let places = phrases.flat_map(|phrase| {
            let windows = goal.windows(phrase.len()).enumerate();
            windows.filter(move |it| it.1 == phrase).map(|it| it.0)
        });
        places.map(|at| !is_denied(at)).collect()
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}
