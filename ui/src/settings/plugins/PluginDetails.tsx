// What an expanded plugin shows.

import { useQuery } from "@tanstack/react-query";
import { CircleArrowUp } from "lucide-react";
import { pluginQuery } from "../../api/queries";
import type { PluginContents, PluginUpdate } from "../../api/schema";
import { ApplyButton } from "../../create/Applying";
import { Disclosure } from "../../parts/Disclosure";
import { Facts } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Names } from "../../parts/Names";
import { Note } from "../../parts/Note";
import { Prose } from "../../parts/Prose";
import { ToolFacts } from "../../parts/ToolFacts";
import { Capability } from "./Capability";

export function PluginDetails({ id }: { id: string }) {
  return (
    <Loaded query={useQuery(pluginQuery(id))}>
      {({ update, ...plugin }) => (
        <>
          {update && (
            <Note icon={CircleArrowUp} tone="accent">
              <strong>Version {update.version} is available</strong>
              <Changes of={update} />
              <Disclosure title={`All of ${update.version}`}>
                <div className="stack">
                  <Contents of={update} />
                </div>
              </Disclosure>
            </Note>
          )}
          <Contents
            of={plugin}
            provider={plugin.state === "Enabled" ? id : undefined}
            environment={plugin.environment_id}
          />
        </>
      )}
    </Loaded>
  );
}

export function Changes({ of: { changes } }: { of: PluginUpdate }) {
  if (changes.length === 0) return <p>Its capabilities and requirements stay the same.</p>;
  return (
    <ul>
      {changes.map((it) => (
        <li key={it}>
          <Prose text={it} />
        </li>
      ))}
    </ul>
  );
}

interface Props {
  of: PluginContents;
  /** The plugin's id, if its examples may be run. */
  provider?: string;
  environment?: string | null;
}

function Contents({ of, provider, environment }: Props) {
  const worker = of.tool ? "Confined, in a new worker for each job" : "In a worker of its own";
  return (
    <>
      {of.tool && (
        <section className="capability" aria-label="Tool">
          <div className="setting">
            <h2>{of.tool.card ? "Model card" : "Solver adapter"}</h2>
            {provider && <ApplyButton plugin={provider} />}
          </div>
          <ToolFacts of={of.tool} />
        </section>
      )}
      {of.capability_details.map((it) => (
        <Capability key={it.name} of={it} provider={of.tool?.card ? undefined : provider} />
      ))}
      <Facts
        of={[
          ["Runs", of.python ? `${worker}, on Python ${of.python}` : "Inside the app"],
          ["Dependencies", <Names key="dependencies" of={of.dependencies} />],
          ["Environment", environment && <code key="environment">{environment}</code>],
          ["SHA-256", of.package_sha256 && <code key="digest">{of.package_sha256}</code>],
        ]}
      />
      {of.manifest && (
        <Disclosure title="Manifest">
          <pre>{of.manifest}</pre>
        </Disclosure>
      )}
    </>
  );
}
