//! The expression tree.
//!
//! Its constructors keep signs in one canonical place (on the first factor of a product, and in the
//! operator of a sum). Moving a sign never changes a floating-point result, so what is printed
//! reads well and parses back to the same tree.

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    /// Always finite.
    Number(f64),
    Pi,
    Name(String),
    Negate(Box<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
    Call(Function, Box<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Tanh,
    Asin,
    Acos,
    Atan,
    Abs,
}

impl Node {
    pub fn number(value: f64) -> Node {
        if value.is_finite() {
            return Node::Number(value);
        }
        let numerator = if value.is_nan() { 0.0 } else { value.signum() };
        Node::binary(Operator::Divide, Node::Number(numerator), Node::Number(0.0))
    }

    pub fn call(function: Function, argument: Node) -> Node {
        Node::Call(function, Box::new(argument))
    }

    pub fn binary(operator: Operator, left: Node, right: Node) -> Node {
        use Operator::*;
        let (operator, left, right) = match operator {
            Add if right.is_negative() => (Subtract, left, right.negated()),
            Subtract if right.is_negative() => (Add, left, right.negated()),
            Multiply | Divide if right.is_negative() => (operator, left.negated(), right.negated()),
            _ => (operator, left, right),
        };
        Node::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn negated(self) -> Node {
        match self {
            Node::Number(value) => Node::Number(-value),
            Node::Negate(inner) => *inner,
            Node::Binary(operator @ (Operator::Multiply | Operator::Divide), left, right) => {
                Node::Binary(operator, Box::new(left.negated()), right)
            }
            other => Node::Negate(Box::new(other)),
        }
    }

    /// Whether a minus sign stands before the whole of this term.
    pub fn is_negative(&self) -> bool {
        match self {
            Node::Number(value) => value.is_sign_negative(),
            Node::Negate(_) => true,
            Node::Binary(Operator::Multiply | Operator::Divide, left, _) => left.is_negative(),
            _ => false,
        }
    }

    /// Rebuilds the tree from the leaves up, passing each node through `change`.
    pub fn rewrite(&self, change: &dyn Fn(Node) -> Node) -> Node {
        change(match self {
            Node::Negate(inner) => inner.rewrite(change).negated(),
            Node::Binary(operator, left, right) => {
                Node::binary(*operator, left.rewrite(change), right.rewrite(change))
            }
            Node::Call(function, argument) => Node::call(*function, argument.rewrite(change)),
            leaf => leaf.clone(),
        })
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size
    }

    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.visit(&mut |node| match node {
            Node::Name(name) if !names.contains(&name.as_str()) => names.push(name.as_str()),
            _ => {}
        });
        names
    }

    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Node)) {
        visitor(self);
        match self {
            Node::Negate(inner) | Node::Call(_, inner) => inner.visit(visitor),
            Node::Binary(_, left, right) => {
                left.visit(visitor);
                right.visit(visitor);
            }
            _ => {}
        }
    }
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left / right,
            Operator::Power if right == 2.0 => left * left,
            Operator::Power => left.powf(right),
        }
    }
}

impl Function {
    pub fn name(self) -> &'static str {
        match self {
            Function::Sqrt => "sqrt",
            Function::Exp => "exp",
            Function::Log => "log",
            Function::Sin => "sin",
            Function::Cos => "cos",
            Function::Tan => "tan",
            Function::Tanh => "tanh",
            Function::Asin => "asin",
            Function::Acos => "acos",
            Function::Atan => "atan",
            Function::Abs => "abs",
        }
    }

    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Function::Sqrt => x.sqrt(),
            Function::Exp => x.exp(),
            Function::Log => x.ln(),
            Function::Sin => x.sin(),
            Function::Cos => x.cos(),
            Function::Tan => x.tan(),
            Function::Tanh => x.tanh(),
            Function::Asin => x.asin(),
            Function::Acos => x.acos(),
            Function::Atan => x.atan(),
            Function::Abs => x.abs(),
        }
    }

    /// The derivative at `x`, where the function has `value`.
    #[inline(always)]
    pub fn slope(self, x: f64, value: f64) -> f64 {
        match self {
            Function::Sqrt => 0.5 / value,
            Function::Exp => value,
            Function::Log => 1.0 / x,
            Function::Sin => x.cos(),
            Function::Cos => -x.sin(),
            Function::Tan => 1.0 + value * value,
            Function::Tanh => 1.0 - value * value,
            Function::Asin => 1.0 / (1.0 - x * x).sqrt(),
            Function::Acos => -1.0 / (1.0 - x * x).sqrt(),
            Function::Atan => 1.0 / (1.0 + x * x),
            Function::Abs => x.signum(),
        }
    }
}
