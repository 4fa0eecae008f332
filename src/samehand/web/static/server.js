// Talking to the local server.

export async function ask(route, { method = "GET", body, signal } = {}) {
  const headers = body && { "Content-Type": "application/json" };
  const response = await fetch(route, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("samehand is not running. Start it again, and then try once more. Your texts are still here.");
  });
  const answer = await response.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer?.error ?? "samehand failed on these texts, through a fault of its own.");
  return answer;
}

export const send = (job, request, signal) => ask(`api/${job}`, { method: "POST", body: { ...request, page: true }, signal });

// Filled in once `choicesKnown` resolves. The form does not wait for it, since the server may first load a model.
export const choices = {};
export const choicesKnown = ask("api/choices").then((answer) => Object.assign(choices, answer));
