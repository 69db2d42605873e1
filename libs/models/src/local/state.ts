export type ModelState<Model> =
  | { status: 'ready'; model: Model }
  /** With a reason, it may last: a server's rate limit is being waited out. */
  | { status: 'loading'; reason?: string }
  | { status: 'unavailable'; reason: string }
  | { status: 'off' };

export const SHUT_DOWN = {
  status: 'unavailable',
  reason: 'Shirabe is shutting down. Try again later.',
} as const;

/** A model that loads in the background, and is tried again for as long as it fails to. */
export interface Loadable<Model> {
  state(): ModelState<Model>;
  /** Resolves once the first attempt to load has ended, however it ended. */
  settled(): Promise<ModelState<Model>>;
  close(): Promise<void>;
}

export interface DownloadProgress {
  file: string;
  loaded: number;
  /** Equals `loaded` throughout when the server doesn't tell the size. */
  total: number;
}

export interface LoadOptions<Model> {
  /** The folder that downloaded models are kept in. Processes may share it. */
  cache: string;
  /** Where messages say that the model's settings are, such as `embedding_models.large`, if not in the usual place. */
  section?: string;
  onProgress?: (progress: DownloadProgress) => void;
  onChange?: (state: ModelState<Model>) => void;
  /** The wait after a first failure to load. It doubles with each further one, and a server's other waits scale with it. */
  retryMs?: number;
}
