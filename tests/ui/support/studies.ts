// Made-up tables with known laws, and plans that take a known time.

/** Uniform in ±0.5, and the same at every call. */
function scatter(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 - 0.5;
  };
}

/** Like Cepheids: M = −2.8 logP − 1.4, with some scatter. */
export function cepheids({ header = "logP,M", rows = 80, seed = 20240 } = {}) {
  const next = scatter(seed);
  const row = () => {
    const logP = 1.1 + 1.8 * next();
    return `${logP.toFixed(4)},${(-2.8 * logP - 1.4 + 0.3 * (next() + next())).toFixed(3)}`;
  };
  return `${header}\n${Array.from({ length: rows }, row).join("\n")}\n`;
}

export function noise() {
  const next = scatter(77001);
  const rows = Array.from({ length: 80 }, () => `${next().toFixed(4)},${next().toFixed(4)}`);
  return `x,y\n${rows.join("\n")}\n`;
}

/** Smooth but with no short formula, so that a search goes on for a while. */
export function tangle() {
  const next = scatter(4242);
  const row = () => {
    const [a, b, c, d] = [0, 1, 2, 3].map(() => 2 + 3 * next());
    const y =
      a * b + Math.sin(3 * c * d) + Math.abs(a - d) * Math.tanh(4 * (b - c)) + 0.05 * next();
    return [a, b, c, d, y].map((it) => it.toFixed(4)).join(",");
  };
  return `a,b,c,d,y\n${Array.from({ length: 1500 }, row).join("\n")}\n`;
}

/** The headline of a run that had no criterion. */
export const FINISHED = "Finished, not independently scored";

export function plan(...steps) {
  return { reasoner: { provider: "plan", steps } };
}

export function toy(sleep_seconds = 0) {
  return { capability: "toy.evaluate", inputs: { x: 3, sleep_seconds } };
}
