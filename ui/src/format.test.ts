import { expect, test } from "vitest";
import { duration, metric, parseNumber, scientific, size } from "./format";

test("a metric is never rounded onto 1 or across its threshold", () => {
  expect(metric(0.912345)).toBe("0.9123");
  expect(metric(0.99999912)).toBe("0.99999912");
  expect(metric(0.499996, 0.5)).toBe("0.499996");
  expect(metric(-1.23456e-9)).toBe("−1.235e-9");
});

test("a power of ten is printed as one", () => {
  expect(scientific("(-3.16 ± 0.02)e-15")).toBe("(−3.16 ± 0.02) × 10⁻¹⁵");
});

test("only a plain number is read as one", () => {
  expect([" 1e-3", "−2.5", ".5"].map(parseNumber)).toEqual([0.001, -2.5, 0.5]);
  for (const text of ["0,5", "0x10", "1e999", ""]) expect(parseNumber(text)).toBeNaN();
});

test("sizes and durations take a fitting unit", () => {
  expect([12, 1536, 3 << 20].map(size)).toEqual(["12 B", "1.5 KiB", "3.0 MiB"]);
  expect([0.25, 0.9999, 30, 600, 3600].map(duration)).toEqual([
    "250 ms",
    "1 s",
    "30 s",
    "10 min",
    "1 h",
  ]);
});
