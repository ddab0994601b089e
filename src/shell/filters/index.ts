import type { Filter } from '../filter.ts';
import { CLOUD_FILTERS } from './cloud.ts';
import { COMPILED_FILTERS } from './compiled.ts';
import { FILE_FILTERS } from './files.ts';
import { GIT_FILTERS } from './git.ts';
import { JAVASCRIPT_TEST_FILTERS } from './javascript-tests.ts';
import { JAVASCRIPT_TOOL_FILTERS } from './javascript-tools.ts';
import { JVM_FILTERS } from './jvm.ts';
import { PYTHON_FILTERS } from './python.ts';

export const FILTERS: readonly Filter[] = [
  ...GIT_FILTERS,
  ...JAVASCRIPT_TEST_FILTERS,
  ...JAVASCRIPT_TOOL_FILTERS,
  ...PYTHON_FILTERS,
  ...COMPILED_FILTERS,
  ...JVM_FILTERS,
  ...CLOUD_FILTERS,
  ...FILE_FILTERS,
];
