// Requests to the server's own API. A refusal becomes an error that carries the server's sentence.

const UNREACHABLE = "The server cannot be reached. Check that genesieve is still running, then try again.";

class Refusal extends Error {
  constructor(status, body) {
    super(body?.detail ?? (status ? `The server answered with error ${status}. Try again.` : UNREACHABLE));
    this.status = status;
    this.body = body ?? {};
    if (status === 401) dispatchEvent(new Event("signedout"));
  }
}

async function request(method, path, body, signal) {
  const json = body === undefined ? {} : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`/api${path}`, { method, signal, ...json }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response?.ok) throw new Refusal(response?.status ?? 0, answer);
  return answer;
}

export const get = (path, signal) => request("GET", path, undefined, signal);
export const post = (path, body, signal) => request("POST", path, body, signal);
export const patch = (path, body, signal) => request("PATCH", path, body, signal);
export const remove = (path) => request("DELETE", path);

export const query = (path, parameters) => `${path}?${new URLSearchParams(parameters)}`;

/** POST a form. This is XMLHttpRequest because fetch cannot tell how much has been sent. */
export function upload(path, form, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", `/api${path}`);
    sending.responseType = "json";
    sending.upload.onprogress = (event) => onProgress(event.loaded, event.total);
    sending.onload = sending.onerror = () =>
      sending.status === 200 ? resolve(sending.response) : reject(new Refusal(sending.status, sending.response));
    sending.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => sending.abort());
    sending.send(form);
  });
}

export function pause(milliseconds, signal) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds)).then(() => signal.throwIfAborted());
}
