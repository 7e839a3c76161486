import { type ComponentProps, useRef } from "react";

interface Props extends ComponentProps<"button"> {
  accept?: string;
  /** Asks for a folder, and gives all the files in it. */
  folder?: boolean;
  busy?: boolean;
  /** Takes the place of the webview's own dialog. */
  onNative?: () => void;
  onFiles: (first: File, all: File[]) => void;
}

/** A button that asks for a file. */
export function FileButton({ accept, folder, busy, onNative, onFiles, ...props }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const choose = onNative ?? (() => input.current?.click());
  return (
    <>
      <button type="button" aria-disabled={busy} onClick={() => busy || choose()} {...props} />
      <input
        hidden
        ref={input}
        type="file"
        accept={accept}
        {...(folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          if (files[0]) onFiles(files[0], files);
          // So that choosing the same file again counts as a change.
          target.value = "";
        }}
      />
    </>
  );
}
