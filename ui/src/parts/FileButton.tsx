import { type ComponentProps, useRef } from "react";
import { BusyButton } from "./BusyButton";

interface Props extends Omit<ComponentProps<typeof BusyButton>, "onClick"> {
  accept?: string;
  /** Asks for a folder, and gives all the files in it. */
  folder?: boolean;
  /** Takes the place of the webview's own dialog. */
  onNative?: () => void;
  onFiles: (first: File, all: File[]) => void;
}

/** A button that asks for a file. */
export function FileButton({ accept, folder, onNative, onFiles, ...props }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const choose = onNative ?? (() => input.current?.click());
  return (
    <>
      <BusyButton onClick={choose} {...props} />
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
