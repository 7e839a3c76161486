// The services that a profile can start from.

import type { ReasonerKind, ReasonerSpec } from "../../api/schema";

export interface Preset {
  title: string;
  provider: ReasonerKind;
  address?: string;
  key: "required" | "optional" | "none";
  help?: string;
}

const OTHER: Preset = {
  title: "Other server",
  provider: "openai-compatible",
  key: "optional",
  help: "Any that speaks OpenAI’s Chat Completions, such as vLLM.",
};

export const FIRST: Preset = {
  title: "OpenAI",
  provider: "openai",
  address: "https://api.openai.com/v1",
  key: "required",
};

export const PRESETS: Preset[] = [
  FIRST,
  {
    title: "Anthropic",
    provider: "anthropic",
    address: "https://api.anthropic.com/v1",
    key: "required",
  },
  {
    title: "Gemini",
    provider: "openai-compatible",
    address: "https://generativelanguage.googleapis.com/v1beta/openai",
    key: "required",
  },
  { title: "Ollama", provider: "ollama", address: "http://127.0.0.1:11434", key: "optional" },
  {
    title: "llama.cpp",
    provider: "openai-compatible",
    address: "http://127.0.0.1:8080/v1",
    key: "optional",
  },
  {
    title: "Codex CLI",
    provider: "codex-cli",
    key: "none",
    help: "It uses your own Codex login, and needs no key.",
  },
  OTHER,
];

/** Several services share one protocol, and only their addresses tell them apart. */
export function presetOf({ provider, base_url }: ReasonerSpec): Preset {
  const fits = (it: Preset) =>
    it.provider === provider && (provider !== "openai-compatible" || it.address === base_url);
  return PRESETS.find(fits) ?? OTHER;
}
