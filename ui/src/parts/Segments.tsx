interface Props<T> {
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

/** A filter with a few settings, all in view. */
export function Segments<T extends string>({ options, value, onChange }: Props<T>) {
  return (
    <div className="segments">
      {options.map((it) => (
        <button type="button" key={it} aria-pressed={it === value} onClick={() => onChange(it)}>
          {it}
        </button>
      ))}
    </div>
  );
}
