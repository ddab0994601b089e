import { fstatSync, writeFileSync } from 'node:fs';

/** File names and source lines may hold escape sequences, which a terminal would act on. */
export function terminalSafe(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function write(stream: NodeJS.WriteStream, text: string): void {
  const line = `${stream.isTTY ? terminalSafe(text) : text}\n`;
  // The stream would take a write that a full disk has cut short for a success.
  if (stream === process.stdout && fstatSync(1).isFile()) writeFileSync(1, line);
  else stream.write(line);
}

export function print(text: string): void {
  write(process.stdout, text);
}

export function printError(text: string): void {
  write(process.stderr, text);
}
