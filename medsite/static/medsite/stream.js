// Plays any indexed file in a <video>: the original where this browser can, and otherwise short
// segments that the server converts as they are asked for. Either way the clock is the analysis's.

const Source = window.MediaSource ?? window.ManagedMediaSource;
const AHEAD = 4; // segments fetched past the playhead while it moves
const KEPT = 15; // segments left buffered on each side of it
const NUDGE = 0.001; // seconds, so that rounding never removes a neighbour's frame
const sessions = new WeakMap();

/** Resolves once `video` can seek. On failure, now or later, dispatches "unplayable" with the reason as its detail. */
export async function attach(video, url) {
  detach(video);
  const session = new AbortController();
  const { signal } = session;
  sessions.set(video, session);
  const fail = (error) => signal.aborted || video.dispatchEvent(new CustomEvent("unplayable", { detail: error.message }));
  try {
    const plan = await (await ask(url, "plan", "", signal)).json();
    const convert = () => stream(video, url, plan, signal);
    const playing = plan.original && video.canPlayType(plan.original) ? original(video, url, signal).then(convert) : convert();
    await Promise.race([next(video, ["loadedmetadata"], signal), playing]);
    playing.catch(fail);
  } catch (error) {
    fail(error);
  }
}

/** Stops all loading, and empties `video`. */
export function detach(video) {
  if (!sessions.has(video)) return;
  sessions.get(video).abort();
  sessions.delete(video);
  video.removeAttribute("src");
  video.load();
}

/** Resolves only if the browser turns out unable to play the original. */
async function original(video, url, signal) {
  video.src = url;
  if (video.preload === "none") video.preload = "metadata";
  await next(video, ["error"], signal);
}

async function stream(video, url, plan, signal) {
  if (!Source?.isTypeSupported(plan.converted)) throw new Error("This browser cannot play H.264 video.");
  const { currentTime, paused } = video;
  const source = new Source();
  video.disableRemotePlayback = true; // an iPhone opens no media source without it
  video.src = URL.createObjectURL(source);
  await next(source, ["sourceopen"], signal).finally(() => URL.revokeObjectURL(video.src));
  source.duration = plan.duration;
  if (currentTime) video.currentTime = currentTime;
  if (!paused) video.play().catch(() => {});
  await new Feeder(video, source, url, plan, signal).run();
}

class Feeder {
  constructor(video, source, url, plan, signal) {
    Object.assign(this, { video, source, url, plan, signal });
    this.buffer = source.addSourceBuffer(plan.converted);
    this.held = new Set();
    video.addEventListener("seeking", () => this.seek(), { signal });
  }

  async run() {
    while (!this.video.error) {
      const number = this.wanted().find((each) => !this.held.has(each));
      if (number !== undefined) {
        await this.load(number);
        continue;
      }
      if (this.source.readyState === "open" && this.wanted().includes(this.plan.segments - 1)) this.source.endOfStream();
      await next(this.video, ["timeupdate", "seeking", "play", "error"], this.signal);
    }
    throw new Error("The browser could not decode this video.");
  }

  /** The segments needed now, most urgent first. The frame on screen may have begun in the one before. */
  wanted() {
    const at = (time) => Math.max(0, Math.min(Math.floor(time / this.plan.seconds), this.plan.segments - 1));
    const { currentTime, paused } = this.video;
    const first = at(currentTime - 0.1);
    const last = at(currentTime + this.plan.seconds * (paused ? 0.5 : AHEAD));
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  }

  seek() {
    // Browsers drop buffered media when they are short of memory.
    const { buffered } = this.video;
    const spans = Array.from({ length: buffered.length }, (_, index) => [buffered.start(index), buffered.end(index)]);
    for (const number of this.held) {
      const inside = Math.min((number + 0.25) * this.plan.seconds, this.plan.duration - 0.1);
      if (!spans.some(([start, end]) => start <= inside && inside <= end)) this.held.delete(number);
    }
    if (this.loading && !this.wanted().includes(this.loading.number)) this.loading.request.abort();
  }

  async load(number) {
    const request = new AbortController();
    this.loading = { number, request };
    let data;
    try {
      data = await (await ask(this.url, "segment", number, AbortSignal.any([this.signal, request.signal]))).arrayBuffer();
    } catch (error) {
      if (request.signal.aborted) return;
      throw error;
    }
    for (const far of this.held) {
      if (Math.abs(far - number) <= KEPT) continue;
      this.held.delete(far);
      this.buffer.remove(Math.max(0, far * this.plan.seconds - NUDGE), (far + 1) * this.plan.seconds - NUDGE);
      await next(this.buffer, ["updateend"], this.signal);
    }
    this.buffer.appendBuffer(data);
    await next(this.buffer, ["updateend"], this.signal);
    this.held.add(number);
  }
}

async function ask(url, name, value, signal) {
  const address = new URL(url, location.href);
  address.searchParams.set(name, value);
  const response = await fetch(address, { signal }).catch(() => Promise.reject(new Error("Recount cannot be reached.")));
  if (response.redirected) throw new Error("Sign in again to play this video.");
  if (response.ok) return response;
  const explained = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(explained ? await response.text() : `This video cannot be played (error ${response.status}).`);
}

/** The first of these events. Rejects if `signal` aborts before one comes. */
function next(target, names, signal) {
  const done = new AbortController();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason), { signal: done.signal });
    for (const name of names) target.addEventListener(name, resolve, { signal: done.signal });
  }).finally(() => done.abort());
}
