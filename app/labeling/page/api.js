// Talks to `timbertap label serve`.

const STOPPED = "The server has stopped. Start `timbertap label serve` again, and this page goes on by itself.";
const PATIENCE_MS = 20_000;

// The server cannot be reached, or cannot write. The same request may succeed later.
export class Outage extends Error {}

const headers = { "Content-Type": "application/json" };

// So that no edit reaches another dataset that is later served at this address.
export const holdTo = (datasetKey) => (headers["X-Dataset"] = datasetKey);

export async function ask(path, method = "GET", body = undefined) {
  let status, answer;
  try {
    const options = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(path, options);
    [status, answer] = [response.status, await response.json()];
  } catch {
    throw new Outage(STOPPED);
  }
  if (status >= 500) throw new Outage(answer.error);
  return { ...answer, status };
}
