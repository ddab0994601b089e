import { test } from 'vitest';
import { checkLinks } from './support.ts';

test('a function that is returned, assigned or called indirectly is used', () =>
  checkLinks({
    'a.py': `def work(): pass
def a(job=work): pass # => work: work
def b(job: object = work): pass # => work: work
def c(): return work # => work: work
def d(thread): thread.target = work # => work: work
JOBS = (work, 1) # => work: work
`,
    'a.js': `function work() {}
work.call(null); // => work: work
work.apply(null, []); // => work: work
class Task {
  run() {}
  start() { return this.run.bind(this); } // => run: Task.run
}
window.onload = work; // => work: work
`,
    'a.go': `package a
func work() {}
func a() func() { return work } // => work: work
func b(t *T) { t.job = work } // => work: work
`,
    'A.cs': `class A {
  void Work() {}
  void B() { System.Action job = Work; } // => Work: A.Work
  void C(Task t) { t.Job = Work; } // => Work: A.Work
  System.Action D() { return Work; } // => Work: A.Work
}
`,
  }));

test('a name captured by a case pattern hides a function', () =>
  checkLinks({
    'a.py': `def work(): pass
def run(jobs):
    match jobs:
        case [work]: work() # => work: local
`,
  }));
