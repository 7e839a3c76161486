// Calling the Control API as a script would.

import { expect } from "@playwright/test";

export async function call({ address, token }, path, body?, method = body ? "POST" : "GET") {
  const response = await fetch(`${address}/api/v1${path}`, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
  });
  const answer = await response.json();
  expect(answer.error).toBeUndefined();
  return answer;
}
