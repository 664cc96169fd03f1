// A chart that calls none of these renders the same each time, so a second run of helm would show nothing.

const UNREPEATABLE = [
  "rand[A-Z]\\w*|uuidv4|shuffle|getHostByName",
  "bcrypt|htpasswd|encryptAES|gen[A-Z]\\w*",
  // Given anything but a time, the functions for dates take the present one.
  "now|ago|date|date_in_zone|dateInZone|htmlDate|htmlDateInZone|toDate|mustToDate|durationRound",
  // Their order is that of a Go map.
  "keys|values",
  // What they uncover may be run as a template.
  "b64dec|b32dec|decryptAES",
];

/** A name after a dot or a dollar sign is a field or a variable. */
const CALL = new RegExp(`(?<![.$\\w])(${UNREPEATABLE.join("|")})\\b|\\.APIVersions\\b(?!\\.Has\\b)`);

/** Whether the text, run as a template, may give another result each time. In doubt, it may. */
export function mayGenerate(text: string): boolean {
  // A string inside an action may hold braces, so only what follows the last closing pair is sure to be plain text.
  const actions = text.split("{{").slice(1);
  return actions.some((part) => CALL.test(part.includes("}}") ? part.slice(0, part.lastIndexOf("}}")) : part));
}
