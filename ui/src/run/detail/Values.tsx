import { isMap } from "../../json";
import { Facts } from "../../parts/Facts";

const LONGEST_VALUE = 400;
const LONGEST_TEXT = 20_000;
const MOST_VALUES = 200;

interface Props {
  title?: string;
  of: object;
  print?: (value: unknown) => string;
}

/** An object's values by name, each in a line or two. The raw JSON has all of them. */
export function Values({ title, of, print = brief }: Props) {
  const entries = Object.entries(of).slice(0, MOST_VALUES);
  if (entries.length === 0) return null;
  const blocks = entries.flatMap(([name, value]) => texts(name, value));
  const lines = entries.filter(([name, value]) => texts(name, value).length === 0);
  return (
    <div className="values">
      {title && <h3>{title}</h3>}
      <Facts of={lines.map(([name, value]) => [name, print(value)])} />
      {blocks.map(([name, text]) => (
        <div key={name}>
          <p className="soft">{name}</p>
          <pre>{text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text}</pre>
        </div>
      ))}
    </div>
  );
}

/** A text of several lines, or a map of such, as a job's source files are. */
function texts(name: string, value: unknown): [string, string][] {
  const named: [string, unknown][] = isMap(value) ? Object.entries(value) : [[name, value]];
  const all = named.filter((it): it is [string, string] => typeof it[1] === "string");
  return all.length === named.length && all.some(([, it]) => it.includes("\n")) ? all : [];
}

function brief(value: unknown): string {
  const text = isMap(value)
    ? Object.entries(value)
        .map(([name, it]) => `${name}: ${plain(it)}`)
        .join("\n")
    : plain(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text || "–";
}

function plain(value: unknown): string {
  if (typeof value === "string") return value;
  if (!Array.isArray(value)) return JSON.stringify(value);
  const isShort = value.length <= 20 && !value.some((it) => it instanceof Object);
  return isShort ? value.join(", ") : `a list of ${value.length}`;
}
