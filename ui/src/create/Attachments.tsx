import {
  FileQuestionMark,
  FileSpreadsheet,
  FolderArchive,
  FolderOpen,
  Lock,
  LockOpen,
  X,
} from "lucide-react";
import { useCallback } from "react";
import { attach, attachFolder } from "../api/client";
import { size } from "../format";
import { shell } from "../host";
import { FileButton } from "../parts/FileButton";
import { IconButton } from "../parts/IconButton";
import { ProblemNote } from "../parts/ProblemNote";
import { appliedTool, awaited, isPrivate, withFileAs, withoutFile, withPrivacy } from "./draft";
import { FilePicker } from "./FilePicker";
import { chosenFolder, droppedFolder, type Folder } from "./folders";
import { updateDraft, useDraft } from "./useDraft";
import { useNativeDrop } from "./useNativeDrop";
import { type Dropped, usePageDrop } from "./usePageDrop";
import { useUpload } from "./useUpload";

const chooseFolder = shell?.attachFolder;

const uploadFolder = ({ name, files }: Folder) => attachFolder(name, files);

const uploadOf = (it: Dropped) => async () =>
  it instanceof File ? attach(it) : uploadFolder(await droppedFolder(it));

export function Attachments() {
  const { study } = useDraft();
  const { mutate: upload, isPending: busy, error } = useUpload();
  const take = useCallback((all: Dropped[]) => upload(all.map(uploadOf)), [upload]);
  const isOver = usePageDrop(take);
  const isOverWindow = useNativeDrop(upload);
  const inputs = Object.keys(study.inputs ?? {});
  const isEmpty = inputs.length === 0;
  return (
    <div className="attachments" data-empty={isEmpty}>
      {inputs.map((input) => (
        <Attachment key={input} input={input} />
      ))}
      <div className="pickers">
        <FilePicker
          multiple
          busy={busy}
          onFiles={take}
          className={`${isEmpty ? "roomy" : "slim"} ${isOver || isOverWindow ? "over" : ""}`}
        >
          {isEmpty ? (
            <>
              <strong>Drop a table here, or choose a file</strong>
              <span>CSV, TSV, Excel or columns of text, as you saved it</span>
            </>
          ) : (
            "Add another file"
          )}
        </FilePicker>
        {!appliedTool(study) && (
          <p className="row soft">
            {isEmpty && "A solver of your own?"}
            <FileButton
              folder
              className={isEmpty ? "link" : "quiet"}
              title="A folder with a solver’s program and its README"
              busy={busy}
              onNative={chooseFolder && (() => upload([chooseFolder]))}
              onFiles={(_, all) => upload([async () => uploadFolder(chosenFolder(all))])}
            >
              {!isEmpty && <FolderOpen />} Choose a folder
            </FileButton>
          </p>
        )}
      </div>
      <ProblemNote error={error} />
    </div>
  );
}

function Attachment({ input }: { input: string }) {
  const { study, files } = useDraft();
  const replace = useUpload((draft, file) => withFileAs(draft, input, file));
  const file = files[input];
  const name = file?.name ?? new Map(awaited(study)).get(input) ?? input;
  const secrecy = study.holdout?.input === input ? " · sealed" : " · private";
  const Kind = name.endsWith(".zip") ? FolderArchive : FileSpreadsheet;
  const isHidden = isPrivate(study, input);
  // A study of one file is about that file, and sealed rows are never given back.
  const isNeeded = Object.keys(study.inputs ?? {}).length === 1 && !study.reasoner?.provider;
  const canHide = study.holdout?.input !== input && (isHidden || !isNeeded);
  const Icon = isHidden && !canHide ? Lock : Kind;
  return (
    <>
      <div className="file row">
        {file ? <Icon /> : <FileQuestionMark className="toned" data-tone="warn" />}
        <strong className="clipped">{name}</strong>
        <span className="soft">
          {file ? size(file.size) : "not attached yet"}
          {isHidden && secrecy}
        </span>
        <FileButton
          className="quiet small end"
          aria-label={`${file ? "Replace" : "Choose"} ${name}`}
          title={file && "Use another file, and keep every other choice"}
          busy={replace.isPending}
          onFiles={(it) => replace.mutate([uploadOf(it)])}
        >
          {file ? "Replace" : "Choose"}
        </FileButton>
        {canHide && (
          <IconButton
            icon={isHidden ? Lock : LockOpen}
            label={`Keep ${name} private, for evaluators alone`}
            aria-pressed={isHidden}
            onClick={() => updateDraft((draft) => withPrivacy(draft, input, !isHidden))}
          />
        )}
        <IconButton
          icon={X}
          label={`Remove ${name}`}
          onClick={() => updateDraft((draft) => withoutFile(draft, input))}
        />
      </div>
      <ProblemNote error={replace.error} />
    </>
  );
}
