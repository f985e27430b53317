// The address holds the record and what is being done with it, so that it restores that anywhere.

/** @typedef {Record<string, string | number | null>} Fields Those that are null are left out. */

/** @param {Fields} fields */
export function to(fields) {
  const present = Object.entries(fields).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
  return new URL(`#${new URLSearchParams(present)}`, location.href).href;
}

/**
 * Puts fields in the address, and notes for this tab which of the server's games they describe.
 * @param {Fields} fields
 * @param {string} id
 */
export const remember = (fields, id) => history.replaceState({ id }, "", to(fields));

/**
 * The server's game that this tab last showed. It has the lines as they were drawn.
 * @returns {string | undefined}
 */
export const rememberedId = () => history.state?.id;

export const fields = () => new URLSearchParams(location.hash.slice(1));
