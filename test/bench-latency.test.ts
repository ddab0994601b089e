import { test } from 'vitest';
import { checkEveryToolHasAKind } from '../bench/latency/calls.ts';

test('the latency benchmark has a sample call of every tool', checkEveryToolHasAKind);
