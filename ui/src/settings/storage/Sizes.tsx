import type { Usage } from "../../api/schema";
import { size } from "../../format";

const KINDS: [keyof Usage, string][] = [
  ["runs", "Runs"],
  ["attachments", "Attachments"],
  ["reports", "Reports"],
  ["models", "Models"],
  ["plugins", "Plugins"],
  ["exports", "Exports"],
  ["backups", "Backups"],
];

/** The data directory's size, by kind. */
export function Sizes({ bytes }: { bytes: Usage }) {
  return (
    <>
      <p className="soft">
        <strong className="total">{size(bytes.total)}</strong> in use, and {size(bytes.free)} free
        on its disk
      </p>
      <ul className="sizes">
        {KINDS.map(([kind, title]) => (
          <li key={kind}>
            <small>{title}</small> {size(bytes[kind])}
            <div className="track">
              <div
                className="fill"
                style={{ width: `${(100 * bytes[kind]) / (bytes.total || 1)}%` }}
              />
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
