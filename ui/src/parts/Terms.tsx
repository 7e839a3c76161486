import { useState } from "react";
import type { Term } from "../api/schema";
import { Prose } from "./Prose";

const MOST_LINES = 4;

/** A contract in plain words. */
export function Terms({ terms }: { terms: Term[] }) {
  return (
    <dl className="terms">
      {terms.map((term) => (
        <Entry key={term.title} {...term} />
      ))}
    </dl>
  );
}

/** A wide table leaves out many columns, which must not push the other terms out of view. */
function Entry({ title, lines }: Term) {
  const [isOpen, setOpen] = useState(false);
  const folds = title === "Left out" && lines.length > MOST_LINES;
  const shown = folds && !isOpen ? [...lines.slice(0, 1), ...lines.slice(-1)] : lines;
  return (
    <div>
      <dt>{title}</dt>
      {[...new Set(shown)].map((line) => (
        <dd key={line}>
          <Prose text={line} />
        </dd>
      ))}
      {folds && (
        <dd>
          <button
            type="button"
            className="link"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            {isOpen ? "Show fewer" : `Show all ${lines.length}`}
          </button>
        </dd>
      )}
    </div>
  );
}
