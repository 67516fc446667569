// Asking the server.

const PATIENCE = 20_000;
// Browsers finish a request after its tab has closed only if it is this small.
const LARGEST_KEEPALIVE = 15_000;

export function portalUrl(path) {
  return new URL(`../../${path}`, import.meta.url).href;
}

function failure(status, message) {
  return Object.assign(new Error(message), { status });
}

/** Post to one of the desk's routes. */
export function post(name, message) {
  return request(`api/desk/${name}`, message);
}

/** A failure has words for the user, and the status 0 if no answer came. */
export async function request(path, message = {}) {
  const body = JSON.stringify(message);
  let response, answer;
  try {
    response = await fetch(portalUrl(path), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      keepalive: document.hidden && body.length < LARGEST_KEEPALIVE,
      signal: AbortSignal.timeout(PATIENCE),
    });
    // A proxy's error page, or a hotspot's welcome, is not an answer.
    answer = await response.json();
  } catch {
    throw failure(0, "The server cannot be reached just now. Please try again in a moment.");
  }
  if (!response.ok) throw failure(response.status, answer.error);
  return answer;
}
