//! Reads tokens into a tree, with Python's precedence.

use super::error::{MAX_CHARACTERS, MAX_NESTING, MAX_NODES};
use super::names::{function, is_function, is_keyword, is_pi};
use super::tokens::{Kind, Token, tokens};
use super::{FormulaError, Function, Node, Operator};

type Parsed = Result<Node, FormulaError>;

pub(super) fn parse(text: &str) -> Parsed {
    if text.chars().nth(MAX_CHARACTERS).is_some() {
        return Err(FormulaError::TooLong);
    }
    let tokens = tokens(text)?;
    if tokens.len() == 1 {
        return Err(FormulaError::Empty);
    }
    let mut parser = Parser {
        tokens: &tokens,
        next: 0,
        nesting: 0,
    };
    let root = parser.sum()?;
    match parser.peek().kind {
        Kind::End => bounded(root),
        _ => Err(unmatched(parser.peek())),
    }
}

struct Parser<'a> {
    tokens: &'a [Token],
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a Token {
        &self.tokens[self.next]
    }

    fn take(&mut self, operators: &[Operator]) -> Option<Operator> {
        match self.peek().kind {
            Kind::Operator(operator) if operators.contains(&operator) => {
                self.next += 1;
                Some(operator)
            }
            _ => None,
        }
    }

    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        while let Some(operator) = self.take(&[Operator::Add, Operator::Subtract]) {
            sum = bounded(Node::binary(operator, sum, self.product()?))?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Parsed {
        let mut operator = Operator::Multiply;
        let mut start = self.next;
        let mut product = self.signed()?;
        loop {
            operator = match self.take(&[Operator::Multiply, Operator::Divide]) {
                Some(written) => written,
                None if matches!(
                    self.peek().kind,
                    Kind::Operator(_) | Kind::Close(_) | Kind::End
                ) =>
                {
                    return Ok(product);
                }
                None => self.implied_product(operator, start)?,
            };
            start = self.next;
            product = bounded(Node::binary(operator, product, self.signed()?))?;
        }
    }

    /// Allows `2x`, `2π(x + 1)` and `(a + x)(b + x)`. Readers disagree on `1/2x`, `e^2x` and `√2x`,
    /// and `body mass` is more likely one name than a product, so those are refused.
    fn implied_product(&self, before: Operator, start: usize) -> Result<Operator, FormulaError> {
        let (left, right) = (&self.tokens[self.next - 1], self.peek());
        let mut depth = 0;
        let has_open_reach = self.tokens[start..self.next].iter().any(|token| {
            depth += i32::from(matches!(token.kind, Kind::Open(_)));
            depth -= i32::from(matches!(token.kind, Kind::Close(_)));
            depth == 0 && matches!(token.kind, Kind::Operator(Operator::Power) | Kind::Root)
        });
        let left_is_name = matches!(&left.kind, Kind::Word(word) if !is_pi(word));
        let right_is_call = matches!(&right.kind, Kind::Word(word) if is_function(word));
        if before == Operator::Divide
            || has_open_reach
            || (left_is_name && !right_is_call)
            || matches!(right.kind, Kind::Number(_) | Kind::Superscript(_))
        {
            return Err(FormulaError::MissingOperator {
                left: left.text.clone(),
                right: right.text.clone(),
                position: right.position,
            });
        }
        Ok(Operator::Multiply)
    }

    /// Every recursion passes through here, so this is where depth is bounded.
    fn signed(&mut self) -> Parsed {
        if self.nesting > MAX_NESTING {
            return Err(FormulaError::TooDeep {
                position: self.peek().position,
            });
        }
        self.nesting += 1;
        let node = match self.take(&[Operator::Add, Operator::Subtract]) {
            Some(Operator::Subtract) => self.signed()?.negated(),
            Some(_) => self.signed()?,
            None if self.peek().kind == Kind::Root => {
                self.next += 1;
                Node::call(Function::Sqrt, self.signed()?)
            }
            None => self.power()?,
        };
        self.nesting -= 1;
        Ok(node)
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.value()?;
        if let Kind::Superscript(exponent) = self.peek().kind {
            self.next += 1;
            base = Node::binary(Operator::Power, base, Node::Number(exponent));
        }
        match self.take(&[Operator::Power]) {
            Some(power) => bounded(Node::binary(power, base, self.signed()?)),
            None => Ok(base),
        }
    }

    fn value(&mut self) -> Parsed {
        let token = self.peek();
        self.next += 1;
        match &token.kind {
            Kind::Number(value) => Ok(Node::Number(*value)),
            Kind::Word(word) => self.word(word, token.position),
            Kind::Open(closer) => {
                let inner = self.sum()?;
                if self.peek().kind != Kind::Close(*closer) {
                    return Err(unmatched(token));
                }
                self.next += 1;
                Ok(inner)
            }
            _ => Err(FormulaError::MissingValue {
                position: token.position,
            }),
        }
    }

    fn word(&mut self, word: &str, position: usize) -> Parsed {
        let name = word.to_string();
        if is_pi(word) {
            Ok(Node::Pi)
        } else if matches!(self.peek().kind, Kind::Open(_)) {
            let apply = function(&word.to_lowercase())
                .ok_or(FormulaError::UnknownFunction { name, position })?;
            bounded(apply(self.value()?))
        } else if is_function(word) {
            Err(FormulaError::MissingArgument { name, position })
        } else {
            Ok(Node::Name(if is_keyword(word) { name + "_" } else { name }))
        }
    }
}

fn bounded(node: Node) -> Parsed {
    if node.size() > MAX_NODES {
        Err(FormulaError::TooLarge)
    } else {
        Ok(node)
    }
}

fn unmatched(token: &Token) -> FormulaError {
    FormulaError::UnmatchedBracket {
        bracket: token.text.clone(),
        position: token.position,
    }
}
