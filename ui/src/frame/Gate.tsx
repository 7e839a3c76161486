// Holds the app back until the API answers: asks for the token, or says what is in the way.

import "./frame.css";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode, SubmitEvent } from "react";
import { useState } from "react";
import icon from "../../../icons/icon.svg";
import { troubleOf } from "../api/problem";
import { healthQuery } from "../api/queries";
import { rememberToken } from "../host";
import { Loading } from "../parts/Loaded";
import { Prose } from "../parts/Prose";

export function Gate({ children }: { children: ReactNode }) {
  const health = useQuery(healthQuery);
  // A query forgets its error while it tries again, and the page should not.
  const [error, setError] = useState<unknown>();
  if (health.error && health.error !== error) setError(health.error);
  if (health.data) return children;
  if (!error) return <Loading />;
  const trouble = troubleOf(error);
  return (
    <main className="gate stack">
      <img src={icon} alt="" width={48} height={48} />
      {trouble.code === "unauthenticated" ? (
        <TokenForm onEntered={() => health.refetch()} />
      ) : (
        <>
          <h1>Scientific Agent cannot start</h1>
          <p role="alert">
            <Prose text={trouble.message} />
          </p>
          <p className="soft">
            <Prose text={trouble.hint} />
          </p>
          <button type="button" className="primary" onClick={() => health.refetch()}>
            Try again
          </button>
        </>
      )}
    </main>
  );
}

function TokenForm({ onEntered }: { onEntered: () => Promise<unknown> }) {
  const [token, setToken] = useState("");
  const [refused, setRefused] = useState(false);
  async function submit(event: SubmitEvent) {
    event.preventDefault();
    rememberToken(token.trim());
    await onEntered();
    setRefused(true);
  }
  return (
    <form className="stack" onSubmit={submit}>
      <h1>This server needs its token</h1>
      <p className="soft">
        It is in the variable named by <code>--token-env</code>. This tab keeps it until you close
        it.
      </p>
      <div className="field">
        <label htmlFor="token">Token</label>
        <input
          id="token"
          type="password"
          required
          pattern="[ -~]*"
          value={token}
          aria-invalid={refused}
          onChange={(event) => setToken(event.target.value)}
        />
        {refused && <small role="alert">That is not the token.</small>}
      </div>
      <button type="submit" className="primary">
        Connect
      </button>
    </form>
  );
}
