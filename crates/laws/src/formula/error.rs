//! Why a formula cannot be read or evaluated.

pub(super) const MAX_CHARACTERS: usize = 20_000;
pub(super) const MAX_NODES: usize = 1_000;
pub(super) const MAX_NESTING: usize = 64;

/// Positions count characters from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FormulaError {
    #[error("the formula is empty")]
    Empty,
    #[error("the formula is longer than {MAX_CHARACTERS} characters")]
    TooLong,
    #[error("the formula has more than {MAX_NODES} numbers, names and operations")]
    TooLarge,
    #[error("the formula is nested more than {MAX_NESTING} levels deep at character {position}")]
    TooDeep { position: usize },
    #[error("the formula cannot contain {found:?} (character {position})")]
    UnexpectedCharacter { found: char, position: usize },
    #[error("`{text}` at character {position} is not a usable number")]
    BadNumber { text: String, position: usize },
    #[error("a number or a name is missing at character {position} of the formula")]
    MissingValue { position: usize },
    #[error("an operator is missing between `{left}` and `{right}` at character {position}")]
    MissingOperator {
        left: String,
        right: String,
        position: usize,
    },
    #[error("the `{bracket}` at character {position} has no partner")]
    UnmatchedBracket { bracket: String, position: usize },
    #[error("`{name}` at character {position} is not a known function")]
    UnknownFunction { name: String, position: usize },
    #[error("the function `{name}` at character {position} needs its argument in parentheses")]
    MissingArgument { name: String, position: usize },
    #[error("the formula uses `{name}`, which is not a column")]
    UnknownName { name: String, known: Vec<String> },
    #[error("the column `{name}` has {found} values, but {rows} are needed")]
    ShortColumn {
        name: String,
        found: usize,
        rows: usize,
    },
}

impl FormulaError {
    /// What to do about it.
    pub fn hint(&self) -> String {
        match self {
            Self::Empty => "Write a formula such as A*exp(-t/tau) + B.".into(),
            Self::TooLong | Self::TooLarge | Self::TooDeep { .. } => {
                "Simplify the formula, or compute part of it as a column of the table.".into()
            }
            Self::UnexpectedCharacter { found: ',', .. } => {
                "Write decimals with a point (1.5). Functions take one argument: write x^2 for \
                 pow(x, 2), and log10(x) for log(x, 10)."
                    .into()
            }
            Self::UnexpectedCharacter {
                found: '=' | '~', ..
            } => "Give one equation, with only the target's name on the left: y = a*x + b.".into(),
            Self::UnexpectedCharacter { found: '|', .. } => "Write abs(x) for |x|.".into(),
            Self::UnexpectedCharacter { found: '\\', .. } => {
                "Write plain text rather than LaTeX: a/b, sqrt(x), tau.".into()
            }
            Self::UnexpectedCharacter { .. } => {
                "Use numbers, names, + - * / ^, parentheses and functions such as exp(x).".into()
            }
            Self::BadNumber { .. } => "Write numbers like 12, 0.5 or 1.2e-3, below 1e308.".into(),
            Self::MissingValue { .. } => "Give each operator a value on both sides.".into(),
            Self::MissingOperator { left, right, .. } => format!(
                "To multiply, write {left}*{right}. Put parentheses around a product that is a \
                 divisor or an exponent."
            ),
            Self::UnmatchedBracket { .. } => "Close each bracket with one of its kind.".into(),
            Self::UnknownFunction { name, .. } => format!(
                "To multiply, write {name}*(…). The functions are sqrt, exp, log, ln, log10, log2, \
                 sin, cos, tan, asin, acos, atan, sinh, cosh, tanh and abs."
            ),
            Self::MissingArgument { name, .. } => {
                format!("Write {name}(x), and {name}(x)^2 for its square.")
            }
            Self::UnknownName { known, .. } if known.is_empty() => "Put a number there.".into(),
            Self::UnknownName { known, .. } => format!("The columns are {}.", known.join(", ")),
            Self::ShortColumn { .. } => "Give every column the same number of rows.".into(),
        }
    }
}
