import type { Permissions as Granted } from "../api/schema";
import { CheckField, PathsField } from "../parts/fields";
import type { Editing } from "./draft";

export function Permissions({ study, change }: Editing) {
  const granted = study.permissions ?? {};
  const grant = (keys: Granted) => change({ permissions: { ...granted, ...keys } });
  return (
    <fieldset className="choices">
      <legend>Permissions</legend>
      <p className="soft">By default, code that a model writes has its workspace and no more.</p>
      <CheckField
        label="Allow the network"
        help="Its code could then send your working rows elsewhere."
        value={granted.network}
        onChange={(network) => grant({ network })}
      />
      <CheckField
        label="Allow unconfined code"
        help="It may then run with your authority, and could read sealed rows."
        value={granted.unconfined_code}
        onChange={(unconfined_code) => grant({ unconfined_code })}
      />
      <PathsField
        label="Paths that it may read"
        placeholder="/opt/solver; /srv/tables"
        value={granted.read_paths}
        onChange={(read_paths) => grant({ read_paths })}
      />
    </fieldset>
  );
}
