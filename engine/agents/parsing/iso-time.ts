const ISO_LENGTH = '2027-01-04T09:30:00.000Z'.length;
const DAY_LENGTH = '2027-01-04T'.length;
const TIME_OF_DAY = /(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/y;

let day = 'none';
let midnight = NaN;

/**
 * As `Date.parse`, which takes a twentieth of the reading thread's time on a large log. A log's records mostly fall on the same
 * day as the one before, and then only the time of day is read.
 */
export function parseDate(text: string): number {
  TIME_OF_DAY.lastIndex = DAY_LENGTH;
  if (text.length !== ISO_LENGTH || text[DAY_LENGTH - 1] !== 'T' || !TIME_OF_DAY.test(text)) return Date.parse(text);
  const itsDay = text.slice(0, DAY_LENGTH);
  if (itsDay !== day) [day, midnight] = [itsDay, Date.parse(`${itsDay}00:00:00.000Z`)];
  const seconds = (twoDigits(text, 11) * 60 + twoDigits(text, 14)) * 60 + twoDigits(text, 17);
  return midnight + seconds * 1000 + twoDigits(text, 20) * 10 + digit(text, 22);
}

const digit = (text: string, at: number): number => text.charCodeAt(at) - 0x30;
const twoDigits = (text: string, at: number): number => digit(text, at) * 10 + digit(text, at + 1);
