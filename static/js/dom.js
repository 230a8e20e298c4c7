export const byId = (id) => document.getElementById(id);

/** Children that are strings become text, never markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

/** The server understood the request and will not do it, so trying again is pointless. */
export class Refused extends Error {}

/** The server says why it cannot do it just now. */
export class Busy extends Error {}

/** From the cookie, which changes when someone signs in again in another tab. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

export async function post(address, body, whenGone = "It no longer exists.") {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  const options = {
    method: "POST",
    headers,
    body: JSON.stringify(body),
    redirect: "error",
    signal: AbortSignal.timeout(30000),
  };
  const response = await fetch(address, options);
  if (response.ok) return response.json();
  if (response.status === 404) throw new Refused(whenGone);
  if (response.headers.get("Content-Type") !== "application/json") throw new Error(response.status);
  const { message } = await response.json();
  throw response.status === 429 || response.status >= 500 ? new Busy(message) : new Refused(message);
}

/** In another site's frame a browser may refuse storage. The page then works on without it. */
export const tabStorage = {
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      // Only a reload would miss it.
    }
  },
};
