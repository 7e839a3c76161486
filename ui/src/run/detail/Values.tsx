import { metric } from "../../format";
import { isMap, type JsonMap } from "../../json";
import { Facts } from "../../parts/Facts";
import { Scroller } from "../../parts/Scroller";

const LONGEST_VALUE = 400;
const LONGEST_TEXT = 20_000;
const MOST_VALUES = 200;
const MOST_ROWS = 50;
const MOST_COLUMNS = 20;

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
  const lines = entries.filter(([name, it]) => texts(name, it).length === 0 && !isTable(it));
  return (
    <div className="values">
      {title && <h3>{title}</h3>}
      <Facts of={lines.map(([name, value]) => [name, print(value)])} />
      {entries.map(([name, it]) => isTable(it) && <Table key={name} name={name} rows={it} />)}
      {blocks.map(([name, text]) => (
        <div key={name}>
          <p className="soft">{name}</p>
          <pre>{text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text}</pre>
        </div>
      ))}
    </div>
  );
}

function isTable(value: unknown): value is JsonMap[] {
  return Array.isArray(value) && value.length > 0 && value.every(isMap);
}

function Table({ name, rows }: { name: string; rows: JsonMap[] }) {
  const shown = rows.slice(0, MOST_ROWS).map((row, place) => ({ row, place }));
  const keys = [...new Set(shown.flatMap(({ row }) => Object.keys(row)))];
  // What a row is about comes before its figures.
  const isText = (key: string) => Number(typeof rows[0]?.[key] === "string");
  const columns = keys.toSorted((a, b) => isText(b) - isText(a)).slice(0, MOST_COLUMNS);
  return (
    <>
      <p className="soft">
        {name}
        {rows.length > MOST_ROWS && `: the first ${MOST_ROWS} of ${rows.length}`}
      </p>
      <Scroller className="cells alone">
        <table>
          <thead>
            <tr>
              {columns.map((it) => (
                <th key={it}>{it}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ row, place }) => (
              <tr key={place}>
                {columns.map((it) => (
                  <td key={it}>{cell(row[it])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </>
  );
}

function cell(value: unknown): string {
  if (value == null) return "–";
  if (typeof value === "number" && !Number.isInteger(value)) return metric(value);
  if (!isMap(value)) return brief(value);
  return Object.entries(value)
    .map(([name, it]) => `${name} ${cell(it)}`)
    .join(", ");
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
