import { FileArchive } from "lucide-react";
import { shell } from "../host";
import { FileButton } from "./FileButton";

interface Props {
  label: string;
  disabled: boolean;
  /** In the app, where the shell opens the native dialog. */
  onNative: () => void;
  /** In a browser. */
  onFile: (file: File) => void;
}

/** A button that asks for a ZIP. */
export function ZipButton({ label, disabled, onNative, onFile }: Props) {
  return (
    <FileButton
      accept=".zip"
      busy={disabled}
      onNative={shell && onNative}
      onFiles={(file) => onFile(file)}
    >
      <FileArchive /> {label}
    </FileButton>
  );
}
