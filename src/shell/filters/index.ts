import type { Filter } from '../filter.ts';
import { PYTHON_FILTERS } from './python.ts';

export const FILTERS: readonly Filter[] = [...PYTHON_FILTERS];
