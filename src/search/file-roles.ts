export type FileRole = 'source' | 'test' | 'example' | 'docs' | 'vendored' | 'data';

const VENDORED = /(^|\/)(vendor(ed)?|_vendor|third[_-]?party|extern(al)?|deps|bower_components|dist)\//i;
const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|__mocks__|specs?|testing|testdata|test[_-]\w+|\w+[_-]tests?|e2e|fixtures?|[\w.]+\.tests?)\//i;
const TEST_FILE =
  /(^|\/)(test_[^/]*|conftest\.py|tests?\.\w+|[^/]*[._-](tests?|spec|test-d|tst)\.\w+|[^/]*[a-z](Tests?|Spec|Suite)\.\w+)$/;
const EXAMPLE = /(^|\/)(examples?|samples?|demos?|bench(es|marks?)?|playground|tutorials?)\//i;
const DOCS =
  /(^|\/)(docs?|documentation|website)\/|\.(md|mdx|rst|txt|adoc)$|(^|\/)(readme|change(s|log)|licen[cs]e|authors|news)[^/]*$/i;
const DATA = /\.(json5?|jsonl|ya?ml|toml|ini|cfg|xml|csv|tsv|lock|svg|pot?|snap|ipynb|properties|sum|log)$/i;

/** What a file is for, judged by its path. */
export function roleOf(path: string): FileRole {
  if (VENDORED.test(path)) return 'vendored';
  if (TEST_FOLDER.test(path) || TEST_FILE.test(path)) return 'test';
  if (EXAMPLE.test(path)) return 'example';
  if (DOCS.test(path)) return 'docs';
  return DATA.test(path) ? 'data' : 'source';
}
