// Where code and plugins' jobs run.

import type { Compute } from "../api/schema";
import { NumberField, SelectField, TextField } from "../parts/fields";
import type { Editing } from "./draft";

export function Cluster({ study, change }: Editing) {
  const compute = study.compute ?? {};
  const set = (keys: Compute) => change({ compute: { ...compute, ...keys } });
  const text = (key: "partition" | "account" | "memory" | "time", label: string, help?: string) => (
    <TextField
      label={label}
      help={help}
      placeholder="Default"
      value={compute[key]}
      onChange={(it) => set({ [key]: it })}
    />
  );
  const isSlurm = compute.kind === "slurm";
  return (
    <fieldset className="fields pairs">
      <legend>Compute</legend>
      <div className="across">
        <SelectField
          label="Run jobs"
          placeholder="On this machine"
          options={[["slurm", "On a Slurm cluster"]]}
          help={
            isSlurm && "Code and plugins’ jobs go through sbatch. Built-ins and scoring stay here."
          }
          value={isSlurm ? "slurm" : undefined}
          onChange={(it) => change({ compute: it ? { kind: "slurm" } : undefined })}
        />
      </div>
      {isSlurm && (
        <>
          <div className="across">
            <TextField
              code
              label="Shared folder"
              placeholder="/scratch/studies"
              help="This machine and the nodes must both see it at this path."
              value={compute.work_dir}
              onChange={(work_dir) => set({ work_dir })}
            />
          </div>
          {text("partition", "Partition")}
          {text("account", "Account")}
          <NumberField
            whole
            label="CPUs per job"
            placeholder="Default"
            value={compute.cpus}
            onChange={(cpus) => set({ cpus })}
          />
          {text("memory", "Memory per job", "Such as 4G.")}
          {text("time", "Time per job", "Minutes, or 1:30:00.")}
        </>
      )}
    </fieldset>
  );
}
