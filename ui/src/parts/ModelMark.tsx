import { Bot } from "lucide-react";

/** Goes beside any text that a model wrote. */
export function ModelMark() {
  return (
    <span className="model-mark">
      <Bot /> Model-written
    </span>
  );
}
