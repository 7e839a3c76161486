import {
  Braces,
  ChartSpline,
  File,
  FileCode,
  FileText,
  FolderArchive,
  Network,
  Package,
  Sigma,
  Table2,
  Target,
} from "lucide-react";

const ICONS = new Map([
  ["table", Table2],
  ["formula", Sigma],
  ["json", Braces],
  ["plot", ChartSpline],
  ["report", FileText],
  ["text", FileText],
  ["source", FileCode],
  ["model", Network],
  ["predictor", Target],
  ["solver_bundle", FolderArchive],
  ["plugin_package", Package],
]);

export function ArtifactIcon({ type }: { type: string }) {
  const Icon = ICONS.get(type) ?? File;
  return <Icon className="soft" />;
}
