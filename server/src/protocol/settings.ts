// What a client tells the server about itself and its user.

/** `marginalia-text` is plain text that is only read: it gets suggestions, but cannot hold labels. */
export const LANGUAGE_IDS = ['conll', 'conllu', 'marginalia-tags', 'marginalia-text'];

export const TEMPLATE_LANGUAGE = 'crf-template';

/** The `marginalia` section of the editor's settings. */
export interface Settings {
  confidenceThreshold: number;
}

export interface InitializationOptions {
  /** The client draws suggestions itself, so the server offers no inlay hints. */
  decorations?: boolean;
  /** The client runs `command:` links in hovers. */
  commandLinks?: boolean;
  /** Where models are cached between runs. */
  cacheDirectory?: string;
  /** The URIs of the workspace's folders, if it is not trusted. Nothing outside them is then read or written. */
  untrustedFolders?: string[];
}
