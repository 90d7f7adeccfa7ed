// The event stream only says that something has changed. Views then read their state again, so none needs a replay.

import { signal } from '@preact/signals';
import { api } from './api.ts';

const RECONNECT_MS = 2000;
/** The service sends a keep-alive every 10 s. */
const LONGEST_SILENCE_MS = 25_000;

export const changes = signal(0);
export const isStreaming = signal(false);

export const noteChange = (): void => void changes.value++;

/** It uses fetch, since EventSource can't send a token. */
async function readStream(stopped: AbortSignal) {
  const silenced = new AbortController();
  const expectMore = () => setTimeout(() => silenced.abort(), LONGEST_SILENCE_MS);
  let watchdog = expectMore();
  try {
    const either = AbortSignal.any([stopped, silenced.signal]);
    const { data } = await api.GET('/v1/events/stream', { parseAs: 'stream', signal: either });
    const reader = data?.getReader();
    while (reader && !(await reader.read()).done) {
      clearTimeout(watchdog);
      watchdog = expectMore();
      isStreaming.value = true;
      noteChange();
    }
  } finally {
    clearTimeout(watchdog);
  }
}

async function stayConnected(stopped: AbortSignal) {
  while (!stopped.aborted) {
    // If the service is away, the read that this prompts will say so.
    await readStream(stopped).catch(() => undefined);
    if (stopped.aborted) return;
    isStreaming.value = false;
    noteChange();
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

/** Only while the tab shows: a browser gives a host six connections, and six idle tabs would hold them all. */
export function followChanges(): () => void {
  let connection: AbortController | undefined;
  function follow() {
    connection?.abort();
    connection = new AbortController();
    if (!document.hidden) void stayConnected(connection.signal);
  }
  follow();
  document.addEventListener('visibilitychange', follow);
  return () => {
    document.removeEventListener('visibilitychange', follow);
    connection?.abort();
  };
}
