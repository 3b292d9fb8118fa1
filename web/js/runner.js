// Runs a job in a worker if the browser allows one, and on the page if not.

import { analyse } from "./analyse.js";

/**
 * Where the module and the worker come from.
 * @typedef {object} Runtime
 * @property {() => Promise<WebAssembly.Module>} compile
 * @property {() => Worker} [startWorker]
 */

/**
 * Passes on each update in a task of its own, until the job ends or `signal` aborts.
 * @param {Runtime} runtime
 * @param {import("./analyse.js").Job} job
 * @param {AbortSignal} signal
 * @param {(update: import("./analyse.js").Update) => void} onUpdate
 */
export async function runJob(runtime, job, signal, onUpdate) {
  if (await runInWorker(runtime, job, signal, onUpdate)) return;
  for await (const update of analyse(job)) {
    if (signal.aborted) return;
    onUpdate(update);
    await new Promise((resume) => setTimeout(resume));
  }
}

/**
 * @param {Runtime} runtime
 * @param {import("./analyse.js").Job} job
 * @param {AbortSignal} signal
 * @param {(update: import("./analyse.js").Update) => void} onUpdate
 * @returns {Promise<boolean>} False if the worker was refused, as for a script from another origin.
 */
async function runInWorker(runtime, job, signal, onUpdate) {
  /** @type {Worker | undefined} */
  let worker;
  try {
    return await new Promise((resolve) => {
      worker = runtime.startWorker?.();
      if (!worker) return resolve(false);
      signal.addEventListener("abort", () => resolve(true));
      worker.onerror = () => resolve(false);
      worker.onmessageerror = () => resolve(false);
      worker.onmessage = ({ data }) => {
        if (data === null) resolve(true);
        else if (!signal.aborted) onUpdate(data);
      };
      worker.postMessage(job);
    });
  } catch {
    return false;
  } finally {
    worker?.terminate();
  }
}
