// Numbers, sizes and times as people read them.

const METRIC_TITLES = new Map([
  ["r2", "R²"],
  ["rmse", "RMS error"],
  ["mae", "Mean absolute error"],
  ["chi2_per_row", "χ² per row"],
  ["balanced_accuracy", "Balanced accuracy"],
  ["accuracy", "Accuracy"],
  ["sealed_rows", "Sealed rows"],
]);

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const MONTH = new Intl.DateTimeFormat(undefined, { month: "short", year: "numeric" });

export function metricTitle(name: string): string {
  const [, baseline, base = "", end] = /^(baseline_)?(.*?)(?:_(low|high))?$/.exec(name) ?? [];
  const title = METRIC_TITLES.get(base);
  if (!title) return name;
  return baseline ? `${title}, baseline` : end ? `${title}, 95% ${end}` : title;
}

/** Four digits, as in the report, and more where rounding would hide a gap to 1 or to a bound. */
export function metric(value: number, ...bounds: (number | null | undefined)[]): string {
  const gap = 1 - value;
  let digits = gap > 0 && gap < 1e-3 ? Math.min(Math.floor(2 - Math.log10(gap)), 12) : 4;
  const rounded = () => Number(value.toPrecision(digits));
  const misleads = (bound?: number | null) =>
    bound != null && Math.sign(rounded() - bound) !== Math.sign(value - bound);
  while (digits < 17 && bounds.some(misleads)) digits++;
  const size = Math.abs(value);
  const isExtreme = size !== 0 && (size < 1e-4 || size >= 1e7);
  return (isExtreme ? rounded().toExponential() : String(rounded())).replace(/^-/, "−");
}

/** `(-3.16 ± 0.02)e-5` as a paper would print it. */
export function scientific(text: string): string {
  const raised = (power: string) => power.replace(/\d/g, (it) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(it)));
  return text
    .replace(/e\+?(-?\d+)/g, (_, power) => ` × 10${raised(power).replace("-", "⁻")}`)
    .replaceAll("-", "−");
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), 3);
  return `${(bytes / 1024 ** power).toFixed(1)} ${["KiB", "MiB", "GiB"][power - 1]}`;
}

/** To the cent, or to three digits where that is finer. */
export function dollars(amount: number): string {
  const fine = amount.toLocaleString("en", { maximumSignificantDigits: 3 });
  return `$${amount < 1 && fine.length > 4 ? fine : amount.toFixed(2)}`;
}

export function duration(seconds: number): string {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  if (seconds < 3600) return `${Number((seconds / 60).toFixed(1))} min`;
  return `${Number((seconds / 3600).toFixed(1))} h`;
}

/** The time today, and else the date. Unlike "5 min ago", it stays true with no timer. */
export function when(at: string, now = new Date()): string {
  const then = new Date(at);
  if (then.toDateString() === now.toDateString()) return TIME.format(then);
  return (then.getFullYear() === now.getFullYear() ? DAY : MONTH).format(then);
}

export function moment(at: string): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/** A call's short inputs, which tell it from others like it. */
export function settings(inputs: object): string {
  const short = Object.entries(inputs).filter(
    ([, it]) => !(it instanceof Object) && String(it).length <= 24,
  );
  return short.map((it) => it.join(" = ")).join(", ");
}

/** Starts a phrase with a capital, and ends it with a full stop. */
export function sentence(phrase: string): string {
  return `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}.`;
}

/** A typed number; NaN if the text is anything else, `1,5` included. */
export function parseNumber(text: string): number {
  const plain = text.trim().replace("−", "-");
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  return Number.isFinite(value) ? value : NaN;
}
