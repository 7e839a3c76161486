// Verifying an export or a backup that came from elsewhere.

import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { answer, api, attach } from "../../api/client";
import { count } from "../../format";
import { shell } from "../../host";
import { Facts } from "../../parts/Facts";
import { DigestField } from "../../parts/fields";
import { Names } from "../../parts/Names";
import { ProblemNote } from "../../parts/ProblemNote";
import { StateMark } from "../../parts/StateMark";
import { Working } from "../../parts/Working";
import { ZipButton } from "../../parts/ZipButton";

export function CheckZip() {
  const [digest, setDigest] = useState<string>();
  const { mutate, data, error, isPending, reset } = useMutation({
    async mutationFn(file: File | undefined) {
      const body = file
        ? { attachment: (await attach(file)).id }
        : { path: await shell?.chooseBackup() };
      const request = { params: { query: { digest } }, body };
      return file || body.path ? answer(api.POST("/api/v1/storage/verify", request)) : null;
    },
  });
  return (
    <section className="card" aria-label="Verify a ZIP">
      <div className="setting">
        <div>
          <h2>Verify an export or a backup</h2>
          <p className="soft">Yours or someone else’s. Nothing in it is restored or run.</p>
        </div>
        <ZipButton label="Verify a file…" busy={isPending} onChoose={mutate} />
      </div>
      <DigestField
        help="An export’s log must then pass through it."
        value={digest}
        onChange={(it) => {
          setDigest(it);
          reset();
        }}
      />
      {isPending && <Working subject="storage">Checking…</Working>}
      <ProblemNote error={error} />
      {data && (
        <div className="stack" role="status">
          <StateMark
            look={{ icon: ShieldCheck, tone: "good", word: `The ${data.kind} is whole` }}
          />
          <Facts
            of={[
              ["Checked", `${count(data.files, "file")} and ${count(data.runs.length, "run")}`],
              [
                "Damaged already",
                data.damaged_runs.length > 0 && <Names key="damaged" of={data.damaged_runs} />,
              ],
              ["Your digest", digest && "The log passes through it."],
              ["Log digest", data.log_digest && <code key="digest">{data.log_digest}</code>],
            ]}
          />
        </div>
      )}
    </section>
  );
}
