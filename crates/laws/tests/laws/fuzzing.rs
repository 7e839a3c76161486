//! Any text is a formula that prints, typesets, evaluates and fits, or is refused.

use math_core::{LatexToMathML, MathDisplay};
use proptest::prelude::*;
use sa_laws::{Data, Formula, FormulaError, fit, name_in_latex, split_equation};

use crate::mutation::{mutant_texts, seeded};
use crate::samples::{evenly, formula};

fn typed() -> impl Strategy<Value = String> {
    let seeds = [
        "y(t) = A·np.exp(−t÷τ) × π + B",
        "x² + s⁻¹ + √x + T₀",
        "1e-3*x + .5 + 2.E−7/log10(x)",
        "A sin(2πf*x + φ) - cosh[x/lambda]",
        "a.*x.^2 - (x - 1)(x + 1)/-e^x",
    ];
    mutant_texts(
        &seeds,
        "( ) [ } - + * / ^ ** ² ⁻ √ ½ π np. . e 1e308 1e-320 0 x _ ₀ µ = sinh( abs( x+ x*",
    )
}

fn expressions() -> impl Strategy<Value = String> {
    let numbers =
        (prop::num::f64::NORMAL | prop::num::f64::ZERO).prop_map(|value| format!("({value:e})"));
    let leaves = prop_oneof![numbers, "[1-9]|x|k|pi|tau|μ_0|lambda|x1|mass_kg|größe"];
    leaves.prop_recursive(6, 48, 2, |inner| {
        prop_oneof![
            3 => (inner.clone(), "[-+*/^]", inner.clone()).prop_map(|(a, op, b)| format!("({a}){op}({b})")),
            1 => ("-|-|-|sqrt|exp|log|log10|sin|cos|tan|tanh|asin|acos|atan|abs", inner).prop_map(|(f, a)| format!("{f}({a})")),
        ]
    })
}

fn renders(latex: &str) -> bool {
    LatexToMathML::default()
        .convert_with_local_state(latex, MathDisplay::Block)
        .is_ok()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn printing_then_parsing_changes_nothing(text in expressions(), k in any::<f64>()) {
        let original = formula(&text).substitute(&[("k", k)]);
        let printed = original.to_string();
        prop_assert_eq!(&formula(&printed), &original);
        prop_assert_eq!(formula(&printed).to_string(), printed);
    }

    #[test]
    fn every_formula_renders(text in expressions()) {
        let latex = formula(&text).latex(4);
        prop_assert!(renders(&latex), "{latex}");
    }

    #[test]
    fn every_name_renders(name in "\\PC{0,8}|[a-z0-9_\\\\{}$%^]{0,6}") {
        let latex = name_in_latex(&name);
        prop_assert!(renders(&latex), "{latex}");
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_hint(text in "\\PC{0,30}|[-+*/^().e0-9xπ²⁻√ \\[\\]]{0,20}") {
        match Formula::parse(&text) {
            Ok(read) => prop_assert_eq!(formula(&read.to_string()), read),
            Err(error) => prop_assert!(!error.hint().is_empty()),
        }
    }

    #[test]
    fn a_damaged_formula_is_refused_or_means_the_same_once_printed(text in typed()) {
        let read = match Formula::parse(split_equation(&text).1) {
            Ok(read) => read,
            Err(error) => {
                prop_assert!(!error.hint().is_empty());
                return Ok(());
            }
        };
        match Formula::parse(&read.to_string()) {
            // Printing spells out `sinh` and `²`, which can take a formula past a limit.
            Err(FormulaError::TooDeep { .. } | FormulaError::TooLong) => prop_assert!(text.len() > 60),
            again => prop_assert_eq!(again.as_ref(), Ok(&read)),
        }
        prop_assert!(!read.latex(4).is_empty() && !read.rounded(4).is_empty());
        let (names, values) = (read.names(), [0.0, -1.5, 1e300]);
        let columns = Vec::from_iter(names.iter().map(|it| (&**it, &values[..])));
        prop_assert_eq!(read.evaluate(&columns, 3).map(|it| it.len()), Ok(3));
    }

    #[test]
    fn any_formula_is_fitted_to_finite_values_or_refused(text in expressions()) {
        let (x, target) = (evenly(-1.0, 3.0, 12), evenly(5.0, 2.0, 12));
        let data = Data { features: &[("x", &x)], target: &target, sigma: None };
        match fit(&formula(&text), data, &[], &|| false) {
            Ok(fit) => prop_assert!(fit.parameters.iter().all(|it| it.value.is_finite())),
            Err(error) => prop_assert!(!error.hint().is_empty()),
        }
    }
}
