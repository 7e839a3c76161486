// The contract that the draft would get, once there is enough to make one of.

import { hashKey, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { capabilitiesQuery, previewQuery } from "../api/queries";
import type { CapabilitySpec, Study } from "../api/schema";
import { appliedTool, awaited, hasModel, isPlan } from "./draft";
import { unfinished } from "./plan/steps";

const TYPING_PAUSE_MS = 200;
const NO_OFFERS: CapabilitySpec[] = [];

/** Renewed whenever typing pauses. */
export function usePreview(study: Study) {
  const [settled, setSettled] = useState(study);
  useEffect(() => {
    if (settled === study) return;
    const timer = setTimeout(() => setSettled(study), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [study, settled]);
  const offers = useQuery({ ...capabilitiesQuery, enabled: isPlan(study) }).data ?? NO_OFFERS;
  // A plan may have many thousands of steps, too many to look through at each render.
  const missing = useMemo(() => stillMissing(study, offers), [study, offers]);
  const isReady = useMemo(
    () => !stillMissing(settled, offers) && hasWork(settled),
    [settled, offers],
  );
  const queryHash = useMemo(() => hashKey(previewQuery(settled).queryKey), [settled]);
  const isStudy = !missing && hasWork(study);
  const enabled = isStudy && isReady;
  const query = useQuery({ ...previewQuery(settled), queryHash, enabled });
  const preview = enabled ? query.data : undefined;
  const table = usePlansTable(study);
  return {
    missing,
    isStudy,
    preview,
    table: preview?.table ?? table,
    error: enabled ? query.error : null,
    isCurrent: enabled && settled === study && !query.isPlaceholderData && !query.isPending,
  };
}

/** A plan studies no table until it has a target, so the columns are asked for without the plan. */
function usePlansTable(study: Study) {
  const { inputs, sheet, decimal } = study;
  const enabled = isPlan(study) && Boolean(inputs) && awaited(study).length === 0;
  const { data } = useQuery({ ...previewQuery({ inputs, sheet, decimal }), enabled });
  return enabled ? data?.table : undefined;
}

function stillMissing(study: Study, offers: CapabilitySpec[]): string | undefined {
  const names = awaited(study).map(([, name]) => name);
  if (names.length > 0) return `Attach ${names.join(" and ")}, which the study file names.`;
  if (appliedTool(study)) {
    return study.inputs ? undefined : "Attach the table whose rows are to be predicted.";
  }
  return isPlan(study) ? unfinished(study.reasoner?.steps ?? [], offers) : undefined;
}

function hasWork(study: Study): boolean {
  const { inputs, capabilities, plugins, reasoner, goal } = study;
  const isListed = capabilities?.length || plugins?.length || isPlan(study);
  const isAsked = hasModel(study) && goal?.trim();
  return Boolean(inputs || isListed || isAsked || reasoner?.provider === "external");
}
