import { FileArchive } from "lucide-react";
import { useRef } from "react";
import { shell } from "../host";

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
  const input = useRef<HTMLInputElement>(null);
  const choose = shell ? onNative : () => input.current?.click();
  return (
    <>
      <button type="button" aria-disabled={disabled} onClick={() => disabled || choose()}>
        <FileArchive /> {label}
      </button>
      <input
        hidden
        ref={input}
        type="file"
        accept=".zip"
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onFile(file);
          // So that choosing the same file again counts as a change.
          target.value = "";
        }}
      />
    </>
  );
}
