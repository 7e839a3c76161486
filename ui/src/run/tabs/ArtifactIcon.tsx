import { Braces, ChartSpline, File, FileText, Sigma, Table2 } from "lucide-react";

const ICONS = new Map([
  ["table", Table2],
  ["formula", Sigma],
  ["json", Braces],
  ["plot", ChartSpline],
  ["report", FileText],
]);

export function ArtifactIcon({ type }: { type: string }) {
  const Icon = ICONS.get(type) ?? File;
  return <Icon className="soft" />;
}
