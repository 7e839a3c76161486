import type { ReactNode } from "react";

/** Names with their values. A name with no value is left out. */
export function Facts({ of }: { of: [string, ReactNode][] }) {
  const given = of.filter(([, value]) => value != null && value !== false);
  return (
    <dl className="facts">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
