import { FileArchive } from "lucide-react";
import { shell } from "../host";
import { FileButton } from "./FileButton";

interface Props {
  label: string;
  busy: boolean;
  /** Gets the file in a browser. In the app it gets none, and has the shell ask for one. */
  onChoose: (file: File | undefined) => void;
}

export function ZipButton({ label, busy, onChoose }: Props) {
  return (
    <FileButton
      accept=".zip"
      busy={busy}
      onNative={shell && (() => onChoose(undefined))}
      onFiles={(file) => onChoose(file)}
    >
      <FileArchive /> {label}
    </FileButton>
  );
}
