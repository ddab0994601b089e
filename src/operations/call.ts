import type { Config } from '../config/schema.ts';
import { type Agent, agentOf } from '../governance/identity.ts';
import type { RepositoryIndex } from '../index/repository-index.ts';
import type { Snapshot } from '../index/snapshot.ts';
import type { UpdateOptions, UpdateSummary } from '../index/update.ts';
import type { Use } from '../learning/use.ts';
import type { Repositories, Repository } from '../workspace/repositories.ts';
import type { Deduplication } from './deduplication.ts';
import type { Engine } from './engine.ts';
import type { Operation } from './operation.ts';
import type { Session } from './session.ts';

export interface OpenRepository {
  repository: Repository;
  index: RepositoryIndex;
  snapshot: Snapshot;
  /** False while indexing goes on and the snapshot lacks files. */
  isComplete: boolean;
}

/** One call of one operation: what it may use, and what it has touched. */
export class Call {
  readonly repositories: Repositories;
  readonly opened: OpenRepository[] = [];
  /** Code to message. A message stands in the text reply; the structured reply lists the codes. */
  readonly warnings = new Map<string, string>();
  /** The most tokens that the reply may take. Set once the arguments are checked. */
  budget: number;
  /** The repositories whose index this call has used. */
  readonly touched = new Set<Repository>();

  /** Names for the audit log, beyond those of the parameters. Never source text. */
  auditDetail?: string;
  /** What adaptation can learn from this call. */
  use: Use = {};
  /** Set where a hook has told what the caller's context holds. */
  deduplication?: Deduplication;

  constructor(
    readonly engine: Engine,
    readonly session: Session,
    readonly config: Config,
    readonly operation: Operation,
    /** As the caller gave them, unchecked. */
    readonly args: Record<string, unknown>,
  ) {
    this.repositories = engine.repositories(session.folder, config);
    this.budget = config.server.max_result_tokens;
  }

  get agent(): Agent {
    // The admin tools' `agent_id` names whom they act on.
    const subagent = this.operation.toolset === 'admin' ? undefined : this.args.agent_id;
    return agentOf(this.session.identity, this.session.surface, subagent);
  }

  /** A repository as it is on disk now. */
  async open(repoId: string | undefined): Promise<OpenRepository> {
    const repository = this.repositories.find(repoId);
    const index = this.engine.indexOf(repository);
    const isComplete = await this.withinPatience(index, this.update(repository, {}));
    if (!isComplete) {
      const { done = 0, total = '?' } = index.progress ?? {};
      const message = `Still indexing ${repository.id}: ${done} of ${total} files read. This reply covers only those; ask again shortly.`;
      this.warnings.set('index_incomplete', message);
    }
    return this.openAsIndexed(repository, isComplete);
  }

  /** For a call that has just updated the index itself. */
  openAsIndexed(repository: Repository, isComplete = true): OpenRepository {
    const index = this.engine.indexOf(repository);
    const opened = { repository, index, snapshot: index.snapshot(), isComplete };
    this.opened.push(opened);
    return opened;
  }

  /** `"*"` opens the workspace and every registered repository. */
  async openEach(repoId: string | undefined): Promise<OpenRepository[]> {
    const ids = repoId === '*' ? this.repositories.primary().map(({ id }) => id) : [];
    if (ids.length === 0) return [await this.open(repoId === '*' ? undefined : repoId)];
    const results = await Promise.allSettled(ids.map((id) => this.open(id)));
    const failures = results.flatMap((result) => (result.status === 'rejected' ? [result.reason as Error] : []));
    if (failures.length === results.length) throw failures[0];
    if (failures.length)
      this.warnings.set('repository_unavailable', `Not searched: ${failures.map(({ message }) => message).join(' ')}`);
    return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  }

  update(repository: Repository, options: Omit<UpdateOptions, 'config'>): Promise<UpdateSummary> {
    const index = this.engine.indexOf(repository);
    this.touched.add(repository);
    const { onProgress } = this.session;
    return index.update({
      ...options,
      config: this.config,
      onProgress: (progress) => onProgress?.(repository.id, progress),
    });
  }

  /** Whether the error came from an outdated or damaged index, which running the call again will mend. */
  prepareRetry(error: unknown): boolean {
    this.opened.length = 0;
    this.warnings.clear();
    return [...this.touched].map((repository) => this.engine.indexOf(repository).recoverFrom(error)).includes(true);
  }

  /** Waiting behind other calls on a busy server is not waiting for indexing, so it goes on while their queue moves. */
  private withinPatience(index: RepositoryIndex, work: Promise<unknown>): Promise<boolean> {
    const { patienceMs } = this.session;
    return new Promise((resolve, reject) => {
      let ended = index.updatesEnded;
      const check = (): void => {
        if (index.progress || index.updatesEnded === ended) resolve(false);
        else timer?.refresh();
        ended = index.updatesEnded;
      };
      const timer = patienceMs === undefined ? undefined : setTimeout(check, patienceMs);
      work.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
    });
  }
}
