// What a person is told before a plugin is trusted, replaced or removed.

import { useQuery } from "@tanstack/react-query";
import { LockOpen } from "lucide-react";
import { pluginQuery } from "../../api/queries";
import type { PluginAction, PluginContents, PluginDetail, PluginSummary } from "../../api/schema";
import { Confirm } from "../../parts/Confirm";
import { Facts } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Names } from "../../parts/Names";
import { Note } from "../../parts/Note";
import { needs } from "../../parts/ToolFacts";
import { VERBS } from "./changes";
import { Changes } from "./PluginDetails";

export function asksFirst(action: PluginAction): boolean {
  return action !== "install" && action !== "disable";
}

interface Props {
  plugin: PluginSummary;
  action: PluginAction;
  onConfirm: () => void;
  onClose: () => void;
}

export function PluginConsent({ plugin, action, ...on }: Props) {
  const detail = useQuery(pluginQuery(plugin.id));
  const isUninstall = action === "uninstall";
  return (
    <Confirm
      title={`${VERBS[action]} ${plugin.name}?`}
      verb={action === "enable" ? "Trust and enable" : VERBS[action]}
      danger={isUninstall}
      disabled={!isUninstall && !detail.data}
      {...on}
    >
      {isUninstall ? (
        <p>Its package and its environment are removed. Finished runs keep their records.</p>
      ) : (
        <Loaded query={detail}>
          {(it) => (action === "enable" ? <Trust plugin={it} /> : <Update plugin={it} />)}
        </Loaded>
      )}
    </Confirm>
  );
}

function Trust({ plugin }: { plugin: PluginDetail }) {
  return (
    <>
      {plugin.confined && plugin.tool ? (
        <p>
          A study generated it, and nobody has checked that its code is safe. It{" "}
          <strong>runs confined</strong> to its job’s folder and to what the study permits. Where
          this system cannot confine code,{" "}
          {plugin.tool.has_study_code
            ? "it runs only in a study that allows unconfined code."
            : "it still runs, since its code is the app’s own."}
        </p>
      ) : (
        <p>
          Its code and its dependencies will run <strong>with your authority</strong>: they can read
          and change your files and use the network. Enable it only if you trust its source.
        </p>
      )}
      <Evaluators of={plugin} />
      <Facts
        of={[
          ["Plugin", `${plugin.id} ${plugin.version}`],
          ["Capabilities", <Names key="capabilities" of={plugin.capabilities} />],
          ["Dependencies", <Names key="dependencies" of={plugin.dependencies} />],
          ["Permissions", plugin.tool && needs(plugin.tool.permissions)],
          ["SHA-256", plugin.package_sha256 && <code key="digest">{plugin.package_sha256}</code>],
        ]}
      />
    </>
  );
}

function Update({ plugin: { version, update } }: { plugin: PluginDetail }) {
  if (!update) return <p>There is no newer version.</p>;
  return (
    <>
      <p>
        {version} → {update.version}. It keeps its state, and if the update fails, {version} stays.
      </p>
      <Changes of={update} />
      <Evaluators of={update} />
    </>
  );
}

function Evaluators({ of }: { of: PluginContents }) {
  const evaluators = of.capability_details.filter((it) => it.access_role === "trusted_evaluator");
  if (evaluators.length === 0) return null;
  return (
    <Note icon={LockOpen} tone="warn">
      <p>
        <strong>It asks to be a trusted evaluator.</strong> In a study that names{" "}
        <Names of={evaluators.map((it) => it.name)} />, it reads the sealed data, and its scores
        decide the verdict.
      </p>
    </Note>
  );
}
