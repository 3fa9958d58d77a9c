import type { Task } from '../../corpus/task';
import type { LabelInfo } from './project-file';
import { Workspace } from './workspace';

const BY_NAME = new Intl.Collator('en', { numeric: true });

export interface Overview {
  /** The URI of marginalia.json. A file that stands alone has none. */
  projectFile?: string;
  task: Task;
  labels: LabelInfo[];
  files: { uri: string; role: 'train' | 'test'; sentences: number; reviewed: number }[];
}

export async function overview(workspace: Workspace, uri: string): Promise<Overview | null> {
  const project = workspace.projectOf(uri);
  if (!project) return null;
  await project.loaded;
  const files = [...project.members.values()].flatMap(({ key, uri: open, role, content: { sentences, counts } }) =>
    role === 'guest' ? [] : { uri: open ?? key, role, sentences: sentences.length, reviewed: counts.reviewed },
  );
  const projectFile = project.members.has(project.key) ? undefined : project.key;
  return {
    projectFile,
    task: project.task,
    labels: project.labels,
    files: files.sort((a, b) => BY_NAME.compare(a.uri, b.uri)),
  };
}
