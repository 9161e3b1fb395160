/** Seconds as a player shows them, such as 1:05 or 1:02:05, with so many decimals. */
export function clock(seconds, decimals = 0) {
  const text = new Date(seconds * 1000).toISOString().slice(14, decimals ? 20 + decimals : 19);
  return seconds >= 3600 ? `${Math.floor(seconds / 3600)}:${text}` : text.replace(/^0/, "");
}
