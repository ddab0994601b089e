// Runs the conformance suite. It imports fs.globSync, which Node 20 lacks and which no server scenario calls.
import { register } from 'node:module';

const fs = `export * from 'node:fs'; export { default } from 'node:fs'; export const globSync = undefined;`;
const moduleUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
register(
  moduleUrl(`export const resolve = (name, context, next) =>
    next(name === 'fs' ? ${JSON.stringify(moduleUrl(fs))} : name, context);`),
);
await import('@modelcontextprotocol/conformance/dist/index.js');
