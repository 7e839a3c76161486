// KaTeX, kept apart so that it loads only when a formula is shown.

import "katex/dist/katex.min.css";
import katex from "katex";

export function typeset(latex: string, element: HTMLElement): void {
  // Inline mode, unlike display mode, breaks a long sum over lines.
  katex.render(`\\displaystyle ${latex}`, element, { trust: false, strict: false });
}
