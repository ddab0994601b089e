import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';

/** A command's words with their quotes removed, without the assignments before it. */
function wordsOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))] : [];
}

export function visitAll(node: SyntaxNode, visit: (node: SyntaxNode) => void): void {
  visit(node);
  forEachChild(node, (child) => visitAll(child, visit));
}

/**
 * The commands of a line that only runs them one after another. Nothing, if any of them goes into a pipe, a file, a
 * loop or the background: then its author has already chosen what to see.
 */
export function plainSequence(line: string): string[][] | undefined {
  const script = parse(line);
  const commands: string[][] = [];
  const collect = (node: SyntaxNode): boolean => {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
      case 'AndOr':
        return node.commands.every(collect);
      case 'Statement':
        return !node.background && collect(node.command);
      case 'Pipeline':
        return node.commands.length === 1 && collect(node.commands[0]);
      case 'Subshell':
        return collect(node.body);
      case 'Command':
        commands.push(wordsOf(node));
        return node.redirects.every(leavesOutputAlone);
      default:
        return false;
    }
  };
  return !script.errors?.length && collect(script) ? commands : undefined;
}

function leavesOutputAlone(redirect: Redirection): boolean {
  if (redirect.type !== 'Redirect' || redirect.operator === '<') return true;
  return redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2;
}
