/** A message, with what it puts in backticks set as code. It is never read as markup. */
export function Prose({ text }: { text: string }) {
  const parts = text.split(/`([^`]+)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one string have no other identity
  return parts.map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part));
}
