// Numbers, sizes and times as people read them.

export const whole = (number) => number.toLocaleString("en");

export const count = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;

export const fixed = (number, digits = 2) => (Number.isFinite(number) ? number.toFixed(digits).replace("-", "−") : "–");

/** In a quantity's own units, which may be tiny. */
export function amount(number) {
  if (!number || Math.abs(number) >= 0.1) return fixed(number, 3);
  return (Math.abs(number) < 1e-4 ? number.toExponential(2) : number.toPrecision(3)).replaceAll("-", "−");
}

export const percent = (share) => (Number.isFinite(share) ? `${fixed(100 * share, 0)}%` : "–");

export const metricName = (metric) => (metric === "r2" ? "R²" : "balanced accuracy");

export const probability = (p) => (p < 0.001 ? p.toExponential(1) : p.toFixed(3));

export function bytes(size) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(size, 1)) / 3));
  return `${+(size / 1000 ** power).toPrecision(3)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function duration(seconds) {
  if (seconds < 90) return count(Math.max(1, Math.round(seconds)), "second");
  return seconds < 5400 ? count(Math.round(seconds / 60), "minute") : count(Math.round(seconds / 3600), "hour");
}

export const moment = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
