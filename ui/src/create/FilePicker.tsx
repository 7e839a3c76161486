import { LoaderCircle, Upload } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  className: string;
  multiple?: boolean;
  busy: boolean;
  onFiles: (files: File[]) => void;
  children: ReactNode;
}

export function FilePicker({ className, multiple, busy, onFiles, children }: Props) {
  return (
    <label className={`drop ${className}`}>
      <input
        type="file"
        title="Choose a file"
        className="unseen"
        multiple={multiple}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // So that choosing the same file again, once it is edited, counts as a change.
          target.value = "";
        }}
      />
      {busy ? <LoaderCircle className="spin" /> : <Upload />}
      {busy ? <span role="status">Attaching…</span> : children}
    </label>
  );
}
