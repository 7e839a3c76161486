import { expect, test } from "vitest";
import { printSeries, printValue, readSeries, readValue } from "./notation";
import { ANY } from "./shape";

const NUMBER = { kind: "number", whole: false, bounds: {} };
const TEXT = { kind: "text" };

test("a range has both its ends, and no rounding error", () => {
  expect(readSeries("-0.3 to 0.3 by 0.1", NUMBER)).toEqual([-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]);
  expect(readSeries("3 to 1; 10, 1e-3", NUMBER)).toEqual([3, 2, 1, 10, 0.001]);
  expect(printSeries(readSeries("0 to 50 by 0.01", NUMBER), NUMBER)).toBe("0 to 50 by 0.01");
});

test("what is ambiguous, endless or out of bounds is refused", () => {
  expect(() => readSeries("0,5", NUMBER)).toThrow("space after any comma");
  expect(() => readSeries("0 to 1 by 0", NUMBER)).toThrow("100,000 points");
  expect(() => readSeries("0 to 2", { ...NUMBER, bounds: { maximum: 1 } })).toThrow("at most 1");
  expect(() => readValue("[1, 2", ANY)).toThrow("not JSON");
});

test("whatever a study file holds is shown so that it reads back the same", () => {
  for (const value of ["007", "true", " a", "", "[x", 1e-7, false, { a: [1] }]) {
    expect(readValue(printValue(value, ANY), ANY)).toEqual(value);
  }
  for (const values of [
    ["a, b", "c"],
    ["1", 2],
    [[0, 1], [2]],
    [0, 1, 2, 3, 4, 5.5],
  ]) {
    for (const shape of [ANY, TEXT, NUMBER]) {
      expect(readSeries(printSeries(values, shape), shape)).toEqual(values);
    }
  }
});
