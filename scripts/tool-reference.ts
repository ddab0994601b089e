import { GUARDED_TOOLSETS, OPEN_TOOLSETS, type Operation } from '../src/operations/operation.ts';
import { operationsIn } from '../src/operations/registry.ts';
import { fullSchema, type JsonSchema } from '../src/operations/schema.ts';

const COMMON = new Set(['repo_id', 'profile']);

const INTRODUCTION = `# Tools

Generated from the operations by \`npx vitest run test/docs -u\`.

\`pith serve\` lists the set \`core\`; \`--tools navigate,memory\` or \`--tools all\` lists others. The sets \`shell\`, \`runner\`
and \`admin\` exist only when named. \`pith call TOOL '{"json": "arguments"}'\` runs any tool, and a tool's own command takes
each parameter as a flag. Code tools also take \`repo_id\`, and those with \`max_tokens\` take a
[\`profile\`](configuration.md#replies).`;

/** The text of `docs/tools.md`. */
export function toolReference(): string {
  const sets = [...OPEN_TOOLSETS, ...GUARDED_TOOLSETS].flatMap((toolset) => [
    `## ${toolset}`,
    ...operationsIn(new Set([toolset])).map(describeTool),
  ]);
  return `${[INTRODUCTION, ...sets].join('\n\n')}\n`;
}

function describeTool(operation: Operation): string {
  const { properties, required = [] } = fullSchema(operation);
  const parameters = Object.entries(properties)
    .filter(([name]) => !COMMON.has(name))
    .map(([name, schema]) => describeParameter(name, schema, required.includes(name)));
  const command = operation.command ? ` (\`pith ${operation.command}\`)` : '';
  return [`### \`${operation.name}\`${command}`, operation.description, parameters.join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

function describeParameter(name: string, schema: JsonSchema, isRequired: boolean): string {
  const facts = [
    schema.enum?.join(' | ') ?? schema.type,
    isRequired && 'required',
    schema.default !== undefined && `default ${JSON.stringify(schema.default)}`,
  ].filter(Boolean);
  return `- \`${name}\`${facts.length ? ` (${facts.join('; ')})` : ''}${schema.description ? `: ${schema.description}` : ''}`;
}
