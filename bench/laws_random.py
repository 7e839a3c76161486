"""Writes random formulas as problems for laws.py.

    laws_random.py --count 60 --seed 1 > problems.csv

Each is one or two products of powers and curves, with real-valued constants, over one to
four variables that may change sign or span decades, beside up to three unused columns.
"""

import argparse
import csv
import random
import sys
from dataclasses import dataclass

RANGES = [(1, 5), (0.5, 3), (0.1, 10), (0.01, 100), (250, 450), (-3, 3), (-1, 4)]
# Of a `u` whose size is near 1.
CURVES = ["exp(-{u})", "exp({u})", "sin({u})", "cos({u})", "tanh({u})", "(1+{u})"]
CURVES += ["1/(1+{c}*exp(-{u}))", "(1-exp(-{u}))", "exp(-({u}-{c})**2)"]
CURVES_OF_POSITIVE = ["1/(1+{u})", "1/(1+{u})**2", "(1+{u})**{p}", "sqrt(1+{u})"]
CURVES_OF_POSITIVE += ["log({u})", "log(1+{u})", "1/(1+{u}+{v})"]


@dataclass(frozen=True)
class Variable:
    name: str
    low: float
    high: float


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def problem(self) -> tuple[str, str]:
        """A formula, and its variables with their ranges."""
        count = self.random.randint(1, 4)
        names = [f"v{i}" for i in range(count + self.random.choice([0, 0, 1, 3]))]
        columns = [Variable(name, *self.random.choice(RANGES)) for name in names]
        terms = [self.term(columns[:count]) for _ in range(self.random.randint(1, 2))]
        if self.random.random() < 0.25:
            terms.append(self.constant())
        formula = self.random.choice("+-").join(terms)
        return formula, " ".join(f"{it.name}:{it.low}:{it.high}" for it in columns)

    def term(self, variables: list[Variable]) -> str:
        curves = [self.curve(variables) for _ in range(self.random.choice([0, 1, 1]))]
        return "*".join([self.product(variables, 3), *curves])

    def curve(self, variables: list[Variable]) -> str:
        positive = [variable for variable in variables if variable.low > 0]
        curve = self.random.choice(CURVES + (CURVES_OF_POSITIVE if positive else []))
        among = variables if curve in CURVES else positive
        u, v = (self.product(among, 2, is_bounded=True) for _ in range(2))
        return curve.format(u=u, v=v, c=self.constant(), p=self.exponent())

    def product(
        self, variables: list[Variable], most: int, is_bounded: bool = False
    ) -> str:
        """Scaled to be near 1 in the middle of the ranges."""
        count = self.random.randint(1, min(most, len(variables)))
        coefficient, factors = float(self.constant()), []
        for variable in self.random.sample(variables, count):
            powers = [1.0, 1.0, 1.0, 2.0]
            if variable.low > 0:
                powers += [0.5, abs(self.exponent())]
            if variable.low >= (0.5 if is_bounded else 0.1):
                powers += [-1.0, self.exponent()]
            power = self.random.choice(powers)
            coefficient /= (0.6 * variable.high) ** power
            factors.append(variable.name + ("" if power == 1 else f"**{power:g}"))
        return "*".join([f"{coefficient:.3g}", *factors])

    def constant(self) -> str:
        return f"{self.random.uniform(0.4, 2.5):.3g}"

    def exponent(self) -> float:
        return round(self.random.uniform(0.2, 1.9), 2) * self.random.choice([1, -1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    writer, out = Writer(args.seed), csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["id", "formula", "variables"])
    for index in range(args.count):
        out.writerow([f"random-{args.seed}-{index}", *writer.problem()])


if __name__ == "__main__":
    main()
