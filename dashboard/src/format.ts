const LOCALE = 'en-US';
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export const count = new Intl.NumberFormat(LOCALE).format;
export const compact = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumFractionDigits: 1 }).format;
export const percent = new Intl.NumberFormat(LOCALE, { style: 'percent', roundingMode: 'floor' }).format;
export const dollars = new Intl.NumberFormat(LOCALE, { style: 'currency', currency: 'USD' }).format;

export function bytes(size: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(size || 1) / 3));
  return `${(size / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${BYTE_UNITS[power]}`;
}

/** The time of day, with the date unless it is today's. */
export function clock(time: number | string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? '' : `${date.toDateString().slice(4, 10)} `;
  return day + date.toTimeString().slice(0, isToday ? 8 : 5);
}

/** `read_only` and `wholeFile` as words. */
export function words(name: string): string {
  return name.replaceAll('_', ' ').replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
