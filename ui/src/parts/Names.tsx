import { Fragment } from "react";

/** Identifiers in a line. */
export function Names({ of }: { of: string[] }) {
  if (of.length === 0) return "None";
  return [...new Set(of)].map((name, place) => (
    <Fragment key={name}>
      {place > 0 && ", "}
      <code>{name}</code>
    </Fragment>
  ));
}
