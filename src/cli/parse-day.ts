import { InvalidArgumentError } from 'commander';

export function parseDay(text: string): string {
  if (new Date(text).toJSON()?.slice(0, 10) !== text) throw new InvalidArgumentError('Expected YYYY-MM-DD.');
  return text;
}
