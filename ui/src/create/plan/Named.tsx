// Values by name, as rows that can be added, renamed and removed.

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isSame } from "../../json";
import { IconButton } from "../../parts/IconButton";

type Entry<T> = [name: string, value: T];

interface Props<T> {
  /** What a row is, with its article. */
  noun: string;
  /** The name of a new row; null if there can be no more. */
  next?: string | null;
  /** Names that have a field elsewhere, and so count for nothing here. */
  reserved?: string[];
  blank: T;
  value: Record<string, T>;
  onChange: (value: Record<string, T>) => void;
  row: (entry: Entry<T>, change: (entry: Entry<T>) => void) => ReactNode;
}

export function Named<T>({
  noun,
  next = "",
  reserved = [],
  blank,
  value,
  onChange,
  row,
}: Props<T>) {
  // An object cannot hold a row whose name is, for the moment, empty or another's.
  const [typed, setTyped] = useState<Entry<T>[]>([]);
  const named = (entries: Entry<T>[]) =>
    Object.fromEntries(entries.filter(([name]) => name && !reserved.includes(name)));
  const isTaken = (name: string, place: number) =>
    reserved.includes(name) || rows.findLastIndex(([it]) => it === name) > place;
  const rows = isSame(named(typed), value) ? typed : Object.entries(value);
  function set(entries: Entry<T>[]) {
    setTyped(entries);
    onChange(named(entries));
  }
  return (
    <div className="rows">
      {rows.map((entry, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps its focus while it is renamed
        <div className="removable" key={place}>
          <div className="fields named">
            {row(entry, (it) => set(rows.with(place, it)))}
            {entry[0] && isTaken(entry[0], place) && (
              <small className="across toned" data-tone="warn">
                Another field has this name, and counts instead.
              </small>
            )}
          </div>
          <IconButton
            icon={X}
            label={`Remove ${entry[0] || "this row"}`}
            onClick={() => set(rows.toSpliced(place, 1))}
          />
        </div>
      ))}
      {next !== null && (
        <button type="button" className="link" onClick={() => set([...rows, [next, blank]])}>
          <Plus /> Add {noun}
        </button>
      )}
    </div>
  );
}
