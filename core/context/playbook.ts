/** A rule or a skill: instructions for one kind of task. */
export interface Playbook {
  name: string;
  /** One line on when it is of use. */
  use: string;
  path: string;
  /** Further words that call for it, from its front matter. */
  keywords: string[];
  /** Only if it is short enough to send. */
  body?: string;
  /** It is about changing rules, skills or settings, so it never stays in the working set. */
  configures: boolean;
}

/** The playbooks of a workspace, from which the agent chooses. */
export interface Library {
  playbooks: Playbook[];
  /** Changes whenever the catalog would. */
  digest: string;
}
