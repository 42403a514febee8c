// Requests to the service. Addresses are relative, so the page works under any path prefix.
import { byId } from "./dom.js";

const PATIENCE_MS = 20_000;
const UNREACHABLE = "The service cannot be reached. Check your connection, and try again.";
const TOO_SLOW = "The service is taking too long to answer. Try again in a moment.";
const UNAVAILABLE = "The service is not available just now. Try again in a moment.";
const BY_STATUS = {
  404: "The service no longer has this questionnaire or model. Reload the page.",
  413: "One of the answers is far too long.",
  422: "The service could not use these answers. Reload the page, and try again.",
  500: "Something went wrong in the service. Try again in a moment.",
};

/** Its message is for a person to read. A refusal has the service's `errors` and `cautions`. */
export class Fault extends Error {
  constructor(message, { errors = [], cautions = [] } = {}) {
    super(message);
    Object.assign(this, { errors, cautions });
  }
}

export class KeyFault extends Fault {}

export const apiKey = () => byId("key").value.trim();

function headers() {
  try {
    return new Headers({
      "content-type": "application/json",
      ...(apiKey() && { authorization: `Bearer ${apiKey()}` }),
    });
  } catch {
    throw new KeyFault(); // it has a character that no header can hold
  }
}

async function request(address, options) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(address, { ...options, headers: headers(), signal }).catch(() => null);
  const reply = await response?.json().catch(() => null); // a proxy's error is no JSON
  if (response?.ok && reply) return reply;
  if (signal.aborted) throw new Fault(TOO_SLOW);
  if (!response) throw new Fault(UNREACHABLE);
  if (response.status === 401) throw new KeyFault();
  throw new Fault(BY_STATUS[response.status] ?? UNAVAILABLE, reply ?? {});
}

export const get = (address) => request(address);
export const post = ({ address, body }) => request(address, { method: "POST", body });

export const getCard = (task, model) => get(`models/${task}/${encodeURIComponent(model)}`);
